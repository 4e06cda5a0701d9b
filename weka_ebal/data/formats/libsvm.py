"""LIBSVM's sparse rows: a label, then index:value for each value that is not 0."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from weka_ebal.data.formats.frames import number_texts
from weka_ebal.data.formats.text_file import Splice, TextFile
from weka_ebal.data.sheet import Column, Edit, Sheet, SkippedRow
from weka_ebal.errors import InputError
from weka_ebal.table import Floats, require_within_limit

CLASS = "class"
_LINE = re.compile(
    r"[ \t]*(?P<label>[^\s:#]+(?![^\s#]))?(?P<pairs>[^\r\n#]*)[^\r\n]*(?:\r\n?|\n|$)"
)
_PAIRS = re.compile(r"(?:\s*qid:\d+)?((?:\s*[0-9]{1,9}:[^\s:]+(?!\S))*)\s*")
_FEATURE = re.compile(r"x([0-9]+)")


def is_libsvm(text: str) -> bool:
    """Times of day look like its pairs, but their hours do not rise in every row."""
    head = text[: text.rfind("\n", 0, 200_000) + 1] or text
    pairs = [_PAIRS.fullmatch(line["pairs"]) for line in islice(_LINE.finditer(head), 200)]
    found = [match[1] for match in pairs if match and match[1]]
    are_times = all(re.fullmatch(r"\s*\d\d?:[0-5]\d", one) for one in found)
    return 10 * pairs.count(None) < len(found) and pairs[0] is not None and not are_times


def read_libsvm(file: TextFile) -> Sheet:
    source, lines, pairs, skipped = file.source, [], [], []
    for number, line in enumerate(_LINE.finditer(file.text), 1):
        if line["label"] or line["pairs"].strip():
            lines.append((number, line))
            pairs.append(_pairs(line["pairs"], f"{source}, line {number}"))
        elif line[0]:
            skipped.append(SkippedRow(source, number, "a note" if "#" in line[0] else "empty"))
    entries = np.concatenate([np.empty((0, 2)), *pairs])
    indices, places = np.unique(entries[:, 0].astype(np.intp), return_inverse=True)
    require_within_limit(len(lines), len(indices))
    values = np.zeros((len(indices), len(lines)))
    values[places, np.repeat(np.arange(len(lines)), list(map(len, pairs)))] = entries[:, 1]
    labels = Column.of(CLASS, [line["label"] for _, line in lines])

    def rewritten(edit: Edit) -> bytes | None:
        if edit.appended or edit.column != len(indices):
            return None
        changes = []
        for row, label in edit.fills.items():
            line = lines[row][1]
            span = line.span("label") if line["label"] else (line.start(), line.start())
            changes.append(Splice(*span, _label(label) + " " * (not line["label"])))
        return file.spliced(changes)

    return Sheet(
        source,
        "libsvm",
        [*(_feature(f"x{i}", row) for i, row in zip(indices, values, strict=True)), labels],
        np.ones(len(lines)),
        lambda row: f"{source}, line {lines[row][0]}",
        rewritten,
        skipped,
        file.notes,
        file.encoding,
    )


def widened(sheet: Sheet, names: Iterable[str]) -> Sheet:
    """With the features that another file has and this one leaves out, since they are all 0."""
    present, zeros = {column.name for column in sheet.columns}, np.zeros(len(sheet))
    absent = [name for name in names if name not in present and _FEATURE.fullmatch(name)]
    if sheet.format != "libsvm" or not absent:
        return sheet
    *features, labels = sheet.columns
    features += [_feature(name, zeros) for name in absent]
    features.sort(key=lambda column: int(column.name[1:]))
    return replace(sheet, columns=[*features, labels], rewrite=lambda _: None)


def write_libsvm(columns: Sequence[Column]) -> str:
    *features, labels = columns
    lines = [[_label(label or "?")] for label in labels.texts]
    for column in features:
        for line, text in zip(lines, column.texts, strict=True):
            if text != "0":
                line.append(f"{column.name[1:]}:{text or 'nan'}")
    return "".join(" ".join(line) + "\n" for line in lines)


def _pairs(text: str, place: str) -> Floats:
    try:
        if match := _PAIRS.fullmatch(text):
            words = match[1].replace(":", " ").replace("?", "nan").split()
            pairs = np.array(words, dtype=np.float64).reshape(-1, 2)
            if len(set(words[::2])) == len(pairs):
                return pairs
    except ValueError:
        pass
    raise InputError(
        f"{place} is not a label followed by pairs such as 3:0.5, each index once. Correct it."
    )


def _feature(name: str, values: Floats) -> Column:
    return Column(name, partial(number_texts, values), "numeric", numbers=values)


def _label(text: str) -> str:
    if re.search(r"[\s:#]", text):
        raise InputError(f"LIBSVM cannot hold the label '{text}'. Write CSV or ARFF.")
    return text
