"""From a partly labelled file to a fully labelled one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from weka_ebal.data.coding import Reading, read_sheet, target_column
from weka_ebal.data.files import file_content, open_sheet
from weka_ebal.data.hints import Hints
from weka_ebal.data.sheet import Edit, Sheet
from weka_ebal.errors import InputError
from weka_ebal.labelling.edits import detail_columns, with_class_nominal
from weka_ebal.labelling.questions import read_answers
from weka_ebal.methods.method import Method
from weka_ebal.methods.pool import load_pool
from weka_ebal.methods.transduction import UNDECIDED, Transduction


def chosen_method(
    name: str | None, pool: str | None, agreement: float | None, **options: Any
) -> Method:
    """Unless named: `auto`, but `ebal-v2` for an agreement or a pool that names no students."""
    if name is None:
        is_vote = agreement is not None or (pool is not None and load_pool(pool).students is None)
        name = "ebal-v2" if is_vote else "auto"
    method = Method.named(name, pool, **options)
    if agreement is None:
        return method
    if method.is_auto:
        raise InputError("auto weighs its pool and takes no --agreement. Use --min-confidence.")
    return replace(method, pool=replace(method.pool, agreement=agreement))


@dataclass(frozen=True, eq=False)
class PartlyLabelled:
    sheet: Sheet
    hints: Hints
    reading: Reading
    answered: list[int]  # Rows whose label came from a file of answers.

    @classmethod
    def open(
        cls,
        path: Path,
        hints: Hints,
        unlabelled: Path | None = None,
        answers: Sequence[Path] = (),
        *,
        least_classes: int = 2,
    ) -> Self:
        sheet = open_sheet(path, hints)
        target = target_column(sheet, hints)
        if unlabelled:
            sheet = sheet.followed_by(open_sheet(unlabelled, hints), optional=target)
        given: dict[int, str] = {}
        for file in answers:
            given |= read_answers(sheet, target, open_sheet(file, Hints()), hints)
        complete = replace(sheet, columns=sheet.edited_columns(Edit(target, given)))
        return cls(
            sheet, hints, read_sheet(complete, hints, least_classes=least_classes), list(given)
        )

    def labelled_content(self, result: Transduction, path: Path, *, details: bool) -> bytes:
        table = self.reading.table
        blanks = [*self.answered, *table.unlabelled.tolist()]
        decided = [row for row in blanks if result.iterations[row] != UNDECIDED]
        fills = {row: table.schema.classes[result.labels[row]] for row in decided}
        added = detail_columns(self.sheet, result.iterations, result.confidence) if details else []
        hints = with_class_nominal(self.hints, table.schema.target.name)
        return file_content(self.sheet, Edit(self.reading.target_column, fills, added), path, hints)
