"""A model file: a Weka model, followed by a ZIP archive that says how to read new files for it.

The archive holds JSON and plain arrays, so loading it runs nothing.
"""

import io
import json
import logging
import zipfile
from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from weka_ebal.bridge.learners.foreign import with_class_last
from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.learners.model import Trained
from weka_ebal.bridge.learners.restoring import model_of, note_on
from weka_ebal.bridge.learners.rows import COLUMNS, labelled_and_blank
from weka_ebal.bridge.learners.serialisation import dump_model, load_objects
from weka_ebal.bridge.learners.stacking import Stack
from weka_ebal.bridge.runtime import jvm
from weka_ebal.data.columns.categories import Categories
from weka_ebal.data.columns.quantities import Dates, Numbers
from weka_ebal.data.encoder import Encoder
from weka_ebal.data.files import content_of, packed_for
from weka_ebal.data.text_features.featuriser import TextFeaturiser
from weka_ebal.errors import InputError, LearnerError, Setting
from weka_ebal.locations import bundled
from weka_ebal.methods.base import Method
from weka_ebal.methods.pool import load_pool
from weka_ebal.table import TEXT_VIEWS, Schema, Table
from weka_ebal.trust.drift import Profile

FORMAT = 2
_TRIAL_ROWS = 40
_NOTE = "weka_ebal.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Trained
    encoder: Encoder
    text: TextFeaturiser | None
    profile: Profile | None  # Of the training file's rows. Format 1 has none.

    def content(self, path: Path, dates: Collection[str] = ()) -> bytes:
        """`dates` are the columns that the training file declared as such."""
        text, arrays = self.text.as_data() if self.text else (None, {})
        note = {
            "format": FORMAT,
            "versions": jvm.versions(),
            "encoder": self.encoder.as_json(),
            "text": text,
            "profile": self.profile and asdict(self.profile),
            "members": note_on(self.model),
        }
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_NOTE), json.dumps(note))
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as file:
                    np.save(file, array, allow_pickle=False)
        weka_part = dump_model(self.model, _schema(self.encoder, self.text), dates)
        return packed_for(path, weka_part + buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        content = content_of(path)
        try:
            saved, trained_with = cls._parsed(content, str(path))
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"{path} is damaged, or was not saved by this version of weka_ebal or an earlier "
                "one. Save a model while labelling a file."
            ) from None
        if trained_with != jvm.weka_version():
            log.warning(
                "%s was trained with Weka %s. If its answers must be the same to the last digit, "
                "run that version.",
                path,
                trained_with,
            )
        return saved

    @classmethod
    def _parsed(cls, content: bytes, source: str) -> tuple[Self, str]:
        if zipfile.is_zipfile(io.BytesIO(content)):
            note, arrays = _unpacked(content)
        else:  # Format 1 has its note as a third object of the Java stream.
            classifier, *rest = load_objects(content, source, 3)
            if len(rest) < 2:
                return cls._from_weka(
                    classifier, rest[0] if rest else None, source
                ), jvm.weka_version()
            note, arrays = json.loads(str(rest[1])), None
        if note["format"] > FORMAT:
            raise InputError(f"{source} is in a newer format. Upgrade weka_ebal.")
        if arrays is None:
            note |= {"encoder": _from_format_1(note["coding"]), "text": None, "members": {}}
        else:
            (classifier,) = load_objects(content, source, 1)
        encoder = Encoder.from_json(note["encoder"])
        text = TextFeaturiser.from_data(note["text"], arrays or {}) if note["text"] else None
        model = model_of(classifier, _schema(encoder, text), note["members"])
        views = {COLUMNS, *chain(*TEXT_VIEWS[: 0 if not text else 2 if text.embeddings else 1])}
        if isinstance(model, Stack) and (
            len(model.viewpoints) != len(model.members)
            or any(one.view not in views for one in model.viewpoints)
        ):
            raise ValueError("The members and their features do not match")
        profile = Profile(**note["profile"]) if note.get("profile") else None
        return cls(model, encoder, text, profile), note["versions"]["weka"]

    @classmethod
    def _from_weka(cls, classifier: Any, header: Any, source: str) -> Self:
        model, schema, dates = with_class_last(classifier, header, source)
        columns = [
            Categories(one.name, one.values)
            if one.values is not None
            else Dates(one.name)
            if one.name in dates
            else Numbers(one.name)
            for one in schema.features
        ]
        return cls(model, Encoder(columns, schema.target), None, None)


def require_loadable(method: Method, table: Table) -> None:
    """Tries each learner on a few rows, so that a model that could not be loaded costs no time."""
    pool = method.pool
    if pool.file and pool.file.parent == bundled("pool_configs") and pool == load_pool(pool.file):
        return
    rows = labelled_and_blank(table)[0][:_TRIAL_ROWS]
    for command in dict.fromkeys(method.kept_learners):
        try:
            content = dump_model(learner(command).train(rows), table.schema)
        except LearnerError:  # It may need more rows. If not, training will say so.
            continue
        try:
            load_objects(content, "", 1)
        except InputError:
            raise InputError(
                f"A model with '{command}' would hold classes that are not safe to load again.",
                "Choose another classifier, or leave out {}.",
                Setting("model"),
            ) from None


def _schema(encoder: Encoder, text: TextFeaturiser | None) -> Schema:
    return text.schema(encoder.schema) if text else encoder.schema


def _unpacked(content: bytes) -> tuple[dict[str, Any], dict[str, Any] | None]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # Nothing that is stored uncompressed can be larger than the file.
        entries = archive.infolist()
        if any(one.compress_type or one.flag_bits & 1 for one in entries) or (
            sum(one.file_size for one in entries) > len(content)
        ):
            raise ValueError("The archive is compressed or encrypted")
        arrays = {
            name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
            if name != _NOTE
        }
        return json.loads(archive.read(_NOTE)), arrays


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
