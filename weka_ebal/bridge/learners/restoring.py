"""A model from its Weka classifier, and from the note of what that form leaves out."""

from dataclasses import asdict
from typing import Any

from weka_ebal.bridge.learners.capabilities import capabilities_of
from weka_ebal.bridge.learners.committee import Committee
from weka_ebal.bridge.learners.model import Model, Trained
from weka_ebal.bridge.learners.stacking import Stack, Viewpoint, is_a_stack
from weka_ebal.bridge.runtime.jvm import JavaObject
from weka_ebal.table import Schema

Note = dict[str, Any]


def note_on(model: Trained) -> Note:
    if isinstance(model, Committee):
        return {"vote_weights": model.weights}
    return {"viewpoints": list(map(asdict, model.viewpoints))} if isinstance(model, Stack) else {}


def model_of(classifier: JavaObject, schema: Schema, note: Note) -> Trained:
    if "vote_weights" in note:
        members = [model_of(one.getClassifier(), schema, {}) for one in classifier.getClassifiers()]
        return Committee(members, len(schema.classes), list(map(float, note["vote_weights"])))
    if not is_a_stack(classifier):
        return Model(classifier, capabilities_of(classifier))
    members = [model_of(one, schema, {}) for one in classifier.getClassifiers()]
    viewpoints = [Viewpoint(**one) for one in note.get("viewpoints", ())]
    return Stack.restored(classifier, members, schema, viewpoints)
