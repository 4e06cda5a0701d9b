"""A sheet as a table to learn from, with an account of how it was read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from weka_ebal.data.columns import numbers
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.columns.target import TargetReader
from weka_ebal.data.encoder import Encoder, fit_columns, stated_uses
from weka_ebal.data.own_columns import GUESS, SOURCE, EarlierRun, own_columns
from weka_ebal.data.read_options import ReadOption, ReadOptions
from weka_ebal.data.sheet import Column, Sheet, SkippedRow
from weka_ebal.data.text import some
from weka_ebal.errors import InputError, Message
from weka_ebal.table import Attribute, Layout, Table


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    encoder: Encoder
    target_column: int
    left_out: dict[str, str]  # Column, and why.
    notes: list[Message]  # All that was guessed, skipped, merged or left out.
    earlier: EarlierRun


def target_column(sheet: Sheet, options: ReadOptions) -> int:
    if options.target is None:
        own, last = own_columns(sheet), sheet.target % len(sheet.columns)
        return next((n for n in range(last, -1, -1) if sheet.columns[n] not in own), last)
    return sheet.require(options.target)


def read_sheet(
    sheet: Sheet, options: ReadOptions, *, trust_declarations: bool = False, least_classes: int = 2
) -> Reading:
    """`trust_declarations` learns from every numeric and nominal ARFF column, as Weka does."""
    if not len(sheet):
        raise InputError(f"{sheet.source} has no rows. Check that it is whole.")
    index = target_column(sheet, options)
    column, class_cells = sheet.columns[index], Cells(sheet, options)
    use = stated_uses(class_cells).get(column)
    if use not in {None, "nominal"}:
        raise InputError(
            f"'{column.name}' is the class column.",
            "Leave out {}, or name another class with {}.",
            ReadOption(str(use), column.name),
            ReadOption("target"),
        )
    earlier = EarlierRun.of(sheet, class_cells.texts(column))
    given = _without_predicted(column, earlier, class_cells) if earlier.predicted else column
    target = TargetReader(class_cells, given, is_nominal=use == "nominal")
    target.require_labels(least_classes)

    class_only = numbers_that_mark_rows(column, options)
    blank = [text for text in options.blank if text not in class_only]
    cells = Cells(sheet, replace(options, blank=blank))
    others = [one for one in sheet.columns if one is not column]
    fitted = fit_columns(cells, others, trust_declarations=trust_declarations)
    labels = target.labels(fitted.features(Attribute(column.name), sheet.weights), least_classes)
    if not trust_declarations:
        fitted = fitted.without_one_sided(labels.codes, cells)
    classes = Attribute(column.name, labels.classes, column.weight)
    layout = Layout.of([one.name for one in sheet.columns], fitted.attributes, index)
    return Reading(
        Table(fitted.features(classes, sheet.weights, layout), labels.codes),
        Encoder(fitted.encoders, classes, blank, [*class_only, *target.markers], sheet.encoding),
        index,
        fitted.left_out,
        [*sheet_notes(sheet), *left_out_notes(fitted.left_out), *cells.notes, *class_cells.notes],
        earlier,
    )


def _without_predicted(column: Column, earlier: EarlierRun, cells: Cells) -> Column:
    fact = (
        f"{len(earlier.predicted):,} labels are marked as predicted, so they are not learned from."
    )
    cells.note(fact, f"To vouch for one, change its {SOURCE} to given.")
    if earlier.unverified:
        cells.note(
            f"{len(earlier.unverified):,} of them stay as they are: without a {GUESS}, nothing "
            "shows whether you changed them."
        )
    texts = column.texts.copy()
    for row in earlier.predicted:
        texts[row] = None
    return column.with_texts(texts)


def numbers_that_mark_rows(column: Column, options: ReadOptions) -> list[str]:
    """That -1 or 0 means "unlabelled" does not make it mean "no value" among the features."""
    stated = [text for text in options.blank if numbers.looks_numeric(text)]
    if not stated:
        return []
    given = {n for text in set(column.texts) if text for n in numbers.readings(text)}
    return [text for text in stated if given.intersection(numbers.readings(text))]


def left_out_notes(left_out: dict[str, str]) -> list[Message]:
    listed = some([f"'{name}' ({why})" for name, why in left_out.items()], 30)
    return [Message(f"Not learned from: {listed}.")] if left_out else []


def sheet_notes(sheet: Sheet) -> list[Message]:
    by_source: dict[str, list[SkippedRow]] = defaultdict(list)
    for row in sheet.skipped:
        by_source[row.source].append(row)
    unit = "row" if sheet.format == "xlsx" else "line"
    skips = (f"Skipped in {name}: {_by_reason(rows, unit)}." for name, rows in by_source.items())
    return [*sheet.notes, *map(Message, skips)]


def _by_reason(rows: Sequence[SkippedRow], unit: str) -> str:
    lines: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        lines[row.reason].append(row.line)
    parts = []
    for reason, found in lines.items():
        listed = some(_ranges(found), 8 if reason == "empty" else 100)
        parts.append(f"{unit}{'s' * (len(found) > 1)} {listed} ({reason})")
    return "; ".join(parts)


def _ranges(lines: Sequence[int]) -> list[str]:
    runs = groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0])
    spans = ([line for _, line in run] for _, run in runs)
    return [f"{span[0]} to {span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
