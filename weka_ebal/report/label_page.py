"""The report on one labelled file: a page that needs no other file."""

import base64
from typing import Any

from weka_ebal.report import figures
from weka_ebal.report.rendering import render

MOST_CLASSES_IN_MATRIX = 25


def label_page(facts: dict[str, Any], coverage_png: bytes | None, tree: str | None) -> str:
    estimated = [step for step in facts["coverage"] if step["accuracy"]]
    return render(
        "label.html",
        facts=facts,
        shows_matrix=facts["confusion_matrix"] and len(facts["classes"]) <= MOST_CLASSES_IN_MATRIX,
        trade_off=figures.trade_off(estimated) if len(estimated) > 1 else None,
        coverage_png=coverage_png and base64.b64encode(coverage_png).decode(),
        tree=tree,
    )
