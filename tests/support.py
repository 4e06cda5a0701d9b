"""Generated data, and ways to run the product."""

import csv
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from weka_ebal import method_names
from weka_ebal.bridge.learners.rows import WekaRows
from weka_ebal.table import UNLABELLED, Attribute, Features, Schema, Table

ROOT = Path(__file__).parents[1]
IRIS, WINE = ROOT / "arff" / "iris.arff", ROOT / "arff" / "wine.arff"
PARTLY_LABELLED = ROOT / "arff" / "wine_partly_labelled.arff"
TICKETS, TICKETS_PARTLY = (ROOT / "arff" / f"tickets{end}.csv" for end in ("", "_partly_labelled"))
OWN_METHODS = method_names()
RULES = [name for name in OWN_METHODS if not name.endswith("labelling")]
QUICK = ("--method", "supervised")
COMMAND = [sys.executable, "-m", "weka_ebal"]
java_8_only = pytest.mark.skipif(
    os.environ.get("WEKA_EBAL_TEST_JAVA") != "8", reason="needs Java 8"
)


@dataclass
class Result:
    status: int
    out: str
    err: str


def in_new_process(*arguments, status=0, program=COMMAND, **environment):
    process = subprocess.run(
        [*program, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        timeout=600,
    )
    assert process.returncode == status, process.stderr
    assert "Traceback" not in process.stderr
    return Result(process.returncode, process.stdout, process.stderr)


def python(code, **options):
    return in_new_process(code, program=[sys.executable, "-c"], **options)


def generated(seed, rows=120, numeric=3, nominal=2, classes=3, missing=0.0, outliers=0.0, bits=0):
    """Overlapping classes, the last ones rare."""
    random = np.random.RandomState(seed)
    shares = 0.6 ** np.arange(classes)
    labels = random.choice(classes, rows, p=shares / shares.sum())
    labels[:classes] = np.arange(classes)
    numbers = random.normal(size=(classes, numeric))[labels] * 1.5 + random.normal(
        size=(rows, numeric)
    )
    numbers[random.rand(rows, numeric) < outliers] *= 40
    categories = (
        labels[:, None]
        + (random.rand(rows, nominal) < 0.4) * random.randint(4, size=(rows, nominal))
    ) % 4
    flags = random.rand(rows, bits) < 0.08 * random.rand(classes, bits)[labels] + 0.01
    values = np.column_stack([numbers.round(3), categories, flags]).astype(float)
    values[random.rand(*values.shape) < missing] = np.nan
    features = [
        *(Attribute(f"n{i}") for i in range(numeric)),
        *(Attribute(f"c{i}", tuple("abcd")) for i in range(nominal)),
        *(Attribute(f"b{i}") for i in range(bits)),
    ]
    schema = Schema(tuple(features), Attribute("class", tuple(f"k{i}" for i in range(classes))))
    return Table(Features.unweighted(schema, values), labels)


def hidden_after(table, labelled):
    labels = table.labels.copy()
    labels[labelled:] = UNLABELLED
    return Table(table.features, labels)


def subsets(table, labelled):
    rows, order = WekaRows(table.features), np.arange(len(table.labels))
    return rows.subset(order[:labelled], table.labels[:labelled]), rows.subset(order[labelled:])


def history(outcome):
    return [(step.rows.tolist(), step.labels.tolist()) for step in outcome.history]


def save_arff(table, path):
    columns = [*table.schema.features, table.schema.target]
    lines = ["@relation generated"]
    for column in columns:
        kind = "{" + ",".join(column.values) + "}" if column.values else "numeric"
        lines.append(f"@attribute {column.name} {kind}")
    lines.append("@data")
    targets = np.where(table.labels == UNLABELLED, np.nan, table.labels)
    for row in np.column_stack([table.features.values, targets]).tolist():
        cells = (
            "?" if value != value else column.values[int(value)] if column.values else repr(value)
            for column, value in zip(columns, row, strict=True)
        )
        lines.append(",".join(cells))
    return saved(path, "\n".join(lines) + "\n")


def saved(path, text, encoding="utf-8"):
    Path(path).write_bytes(text.encode(encoding))
    return Path(path)


def records(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def without_times(path):
    return [{k: v for k, v in row.items() if k != "seconds"} for row in records(path)]


def people(rows=60, every=3):
    """A small table as people keep one. Size alone decides the class."""
    random = np.random.RandomState(1)
    table = [["id", "size", "colour", "born", "zip", "remark", "class"]]
    for row in range(rows):
        is_big = row % 2
        table.append([
            f"P-{row:03}",
            f"{(1900 if is_big else 100) + 100.25 * (row // 2 % 2):.2f}",
            ["red", "grün", "dark blue"][random.randint(3)],
            f"20{10 + row % 9}-{1 + row % 12:02}-{1 + row * 5 % 28:02}",
            ["00123", "04567"][random.randint(2)],
            f"seen on visit {row}, \"fine\"",
            ("big" if is_big else "small") if row % every == 0 else "",
        ])  # fmt: skip
    return table


def save_csv(rows, path, encoding="utf-8", **dialect):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return Path(path)


def apart(classes, rows=60, given=18, blank=""):
    """Rows whose width alone decides the class, and the true class of each."""
    random = np.random.RandomState(len(classes))
    truth = [classes[row % len(classes)] for row in range(rows)]
    table = [
        [
            f"{10 * (row % len(classes)) + 0.25 * (1 + row // len(classes) % 3):.2f}",
            f"{random.rand():.2f}",
            label if row < given else blank,
        ]
        for row, label in enumerate(truth)
    ]
    return [["width", "depth", "kind"], *table], truth


def installed_plugin(folder):
    """The docs' example package, laid out as pip would install it."""
    example = ROOT / "docs" / "plugin"
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    info = folder / "threshold_method-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    shutil.copy(example / "threshold_method.py", folder)
    return folder


def without_similar_rows(path):
    """`predict` has no given rows to point to."""
    return [{k: v for k, v in row.items() if k != "label_similar_row"} for row in records(path)]
