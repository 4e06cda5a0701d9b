"""A model file: a Weka model, followed by how to read new files for it."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from weka_ebal.bridge import jvm
from weka_ebal.bridge.model import Model
from weka_ebal.bridge.serialisation import dump_model, load_model
from weka_ebal.data.coding import Coding
from weka_ebal.data.files import content_of, packed_for
from weka_ebal.errors import InputError

FORMAT = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    coding: Coding

    def content(self, path: Path) -> bytes:
        note = {"format": FORMAT, "versions": jvm.versions(), "coding": self.coding.as_json()}
        return packed_for(path, dump_model(self.model, self.coding.schema, json.dumps(note)))

    @classmethod
    def load(cls, path: Path) -> Self:
        model, text = load_model(content_of(path), str(path))
        try:
            note = json.loads(text)
            coding = Coding.from_json(note["coding"]) if note["format"] <= FORMAT else None
            trained_with = note["versions"]["weka"]
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} was not saved by weka-ebal label --model. Save one."
            ) from None
        if coding is None:
            raise InputError(f"{path} is in a newer format. Upgrade weka_ebal.")
        if trained_with != jvm.weka_version():
            log.warning(
                "%s was trained with Weka %s. If its answers must be the same to the last digit, "
                "give that version with --weka.",
                path,
                trained_with,
            )
        return cls(model, coding)
