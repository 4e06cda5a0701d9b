"""Adds the features of a table's text to those of its other columns."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from weka_ebal.data.columns.words import UNSPACED
from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.text import unique_names
from weka_ebal.errors import InputError
from weka_ebal.progress import Report, unreported
from weka_ebal.table import LATENT, Attribute, Features, Ints, Schema

# Both are imported on first use, so that a table without text does not wait for SciPy.
if TYPE_CHECKING:
    from weka_ebal.data.text_features.embeddings import SentenceEncoder
    from weka_ebal.data.text_features.space import TextSpace

NARROW_WIDTH = 32


@dataclass(frozen=True, eq=False)
class TextFeaturiser:
    """`embeddings` has the name and the checksum of the sentence encoder, if there is one."""

    space: "TextSpace"
    embeddings: tuple[str, str] | None

    @classmethod
    def fitted(
        cls, features: Features, rows: Ints | None = None, *, is_wide: bool = True
    ) -> Self | None:
        """To the texts of these rows, or of all. None for a table without text.

        Unless `is_wide`, only the strongest features are kept. Most of Weka's learners rescale
        each column, which would turn the many weak ones into loud noise.
        """
        documents = features.documents
        if documents is None:
            return None
        from weka_ebal.data.text_features.space import TextSpace

        seen = documents if rows is None else documents[rows]
        if not any(seen.texts):
            raise InputError("The rows to learn from have no text. Give more rows with text.")
        space, width = TextSpace.fitted(seen), max(NARROW_WIDTH, 2 * len(features.schema.classes))
        return cls(space if is_wide else space.narrowed(seen, width), documents.encoder)

    def schema(self, others: Schema) -> Schema:
        taken = [one.name for one in (*others.features, others.target)]
        names = unique_names([*taken, *(f"text_{n + 1}" for n in range(self.space.width))])
        added = (Attribute(name, is_text=True) for name in names[len(taken) :])
        return replace(others, features=(*others.features, *added))

    def __call__(self, features: Features, progress: Report = unreported) -> Features:
        if features.documents is None:
            return features
        names = _class_names(features)
        documents = replace(features.documents, texts=features.documents.texts + names)
        views = self.space.views(documents, progress)
        latent = views[LATENT][: len(features)]
        return Features(
            self.schema(features.schema),
            np.hstack([features.values, latent]) if features.values.size else latent,
            features.weights,
            views=views,
            named_classes=tuple(number for number, name in enumerate(names) if name),
        )

    def encoder(self, asked: str | bool | None) -> "SentenceEncoder | None":
        """For new rows. `asked` is what the user gave as `embeddings` this time."""
        if self.embeddings is None:
            require_no_embeddings(asked, "The model was trained without embeddings.")
            return None
        from weka_ebal.data.text_features.embeddings import encoder_for_model, model_name

        return encoder_for_model(*self.embeddings, model_name(asked) if asked else None)

    def as_data(self) -> tuple[dict[str, Any], dict[str, Any]]:
        terms, arrays = self.space.as_data()
        return {**terms, "embeddings": self.embeddings}, arrays

    @classmethod
    def from_data(cls, saved: dict[str, Any], arrays: dict[str, Any]) -> Self:
        from weka_ebal.data.text_features.space import TextSpace

        name, checksum = map(str, saved["embeddings"] or ("", ""))
        return cls(TextSpace.from_data(saved, arrays), (name, checksum) if checksum else None)


def sentence_encoder(asked: str | bool | None) -> "SentenceEncoder | None":
    if not asked:
        return None
    from weka_ebal.data.text_features.embeddings import SentenceEncoder, model_name

    return SentenceEncoder(model_name(asked))


def embedded(
    features: Features, encoder: "SentenceEncoder | None", progress: Report = unreported
) -> Features:
    if encoder is None or features.documents is None:
        return features
    vectors, identity = (
        encoder(features.documents.texts + _class_names(features), progress),
        (encoder.name, encoder.checksum),
    )
    return replace(
        features, documents=replace(features.documents, vectors=vectors, encoder=identity)
    )


def with_text_features(
    features: Features,
    embeddings: str | bool | None,
    progress: Report = unreported,
    *,
    is_wide: bool = True,
) -> tuple[Features, TextFeaturiser | None]:
    """Fitted to all the rows."""
    if features.documents is None:
        require_no_embeddings(embeddings, "No column is learned from as text.")
    features = embedded(features, sentence_encoder(embeddings), progress)
    featuriser = TextFeaturiser.fitted(features, is_wide=is_wide)
    return featuriser(features, progress) if featuriser else features, featuriser


def _class_names(features: Features) -> list[str]:
    """As words, such as "card lost" for card_lost or cardLost; empty for a code."""
    spaced = (
        re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", one).strip() for one in features.schema.classes
    )
    return [name if re.search(rf"[^\W\d]{{3}}|[{UNSPACED}]", name) else "" for name in spaced]


def require_no_embeddings(asked: str | bool | None, why: str) -> None:
    if asked:
        raise InputError(why, "Leave out {}.", ReadOption("embeddings"))
