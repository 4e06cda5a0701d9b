"""What `auto` found out about its own model."""

from dataclasses import dataclass

from weka_ebal.table import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Labelled rows of the table, each as answered by learners that did not see it.

    `probabilities` are at weights that did not see it either. `final_confidence` is at the final
    model's weights, and so can be compared with that in new rows.
    """

    rows: Ints
    labels: Ints
    probabilities: Floats
    final_confidence: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Bools | Ints | slice) -> "HeldOut":
        return HeldOut(
            self.rows[chosen],
            self.labels[chosen],
            self.probabilities[chosen],
            self.final_confidence[chosen],
        )

    @property
    def answers(self) -> Ints:
        return self.probabilities.argmax(axis=1)  # type: ignore[no-any-return]

    @property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)  # type: ignore[no-any-return]

    @property
    def is_right(self) -> Bools:
        return self.answers == self.labels  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Validation:
    """
    Parameters
    ----------
    weights
        Each learner in the model, by command line, with its share of the weight.
    students_share
        The part of that weight that is with learners that used adopted rows.
    is_first_copy
        For each held-out row. It is false for the repeats of a row that were kept in its fold.
    lone_share
        The share of labelled rows that are alone in their class, and so cannot be held out.
    """

    weights: list[tuple[str, float]]
    students_share: float
    held_out: HeldOut
    is_first_copy: Bools
    lone_share: float
