"""Turns data into HTML, LaTeX and CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from weka_ebal.experiment.results import rounded

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # Special at the start of a row.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " "}
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["rounded"] = rounded


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def latex_text(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue()


def csv_of_records(records: Sequence[Mapping[str, Any]], first_columns: Sequence[str]) -> str:
    columns = list(dict.fromkeys([*first_columns, *(key for record in records for key in record)]))
    return csv_text([columns, *([record.get(key) for key in columns] for record in records)])
