"""A model file: a Weka model, followed by how to read new files for it."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from weka_ebal.bridge.learners.model import Model
from weka_ebal.bridge.learners.serialisation import dump_model, load_model
from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.encoder import Encoder
from weka_ebal.data.files import content_of, packed_for
from weka_ebal.errors import InputError

FORMAT = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    encoder: Encoder

    def content(self, path: Path) -> bytes:
        note = {"format": FORMAT, "versions": jvm.versions(), "encoder": self.encoder.as_json()}
        return packed_for(path, dump_model(self.model, self.encoder.schema, json.dumps(note)))

    @classmethod
    def load(cls, path: Path) -> Self:
        model, text = load_model(content_of(path), str(path))
        try:
            note = json.loads(text)
            is_newer, trained_with = note["format"] > FORMAT, note["versions"]["weka"]
            if not is_newer:
                saved = _from_format_1(note["coding"]) if note["format"] == 1 else note["encoder"]
                encoder = Encoder.from_json(saved)
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} was not saved by this version of weka_ebal or an earlier one. Save a "
                "model while labelling a file."
            ) from None
        if is_newer:
            raise InputError(f"{path} is in a newer format. Upgrade weka_ebal.")
        if trained_with != jvm.weka_version():
            log.warning(
                "%s was trained with Weka %s. If its answers must be the same to the last digit, "
                "run that version.",
                path,
                trained_with,
            )
        return cls(model, encoder)


def _from_format_1(coding: dict[str, Any]) -> dict[str, Any]:
    """It had one set of conventions for all columns, and took any look-alike for a category."""
    usual = coding["conventions"]

    def column(name: str, values: list[str] | None) -> dict[str, Any]:
        if values is not None:
            return {"kind": "categories", "name": name, "values": values, "matching": "look-alikes"}
        if name in coding["date_columns"]:
            return {"kind": "dates", "name": name, "order": usual["dates"]}
        return {"kind": "numbers", "name": name, "decimal": usual["decimal"]}

    columns = [column(**feature) for feature in coding["schema"]["features"]]
    target, blank = coding["schema"]["target"], usual["blank"]
    return {
        "columns": columns,
        "target": target,
        "blank": blank,
        "unlabelled": [],
        "encoding": None,
    }
