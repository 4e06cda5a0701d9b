"""Undoes what a prediction teaches a nearest-neighbour search.

Weka's distances widen their attribute ranges with every row that they are asked about.
"""

from collections.abc import Iterator
from functools import cache

import jpype

from weka_ebal.bridge.runtime.jvm import JavaObject, java_class

_HOLDERS = (
    "weka.classifiers.Classifier",
    "weka.core.neighboursearch.NearestNeighbourSearch",
    "weka.core.DistanceFunction",
)


class RangeKeeper:
    """The ranges, as trained, of every distance inside a classifier. False if it has none."""

    def __init__(self, classifier: JavaObject) -> None:
        seen = java_class("java.util.IdentityHashMap")()
        copy = java_class("weka.core.SerializedObject")
        self._kept = [
            (distance, copy(distance.getRanges()).getObject())
            for distance in _distances_in(classifier, seen)
            if distance.getInstances() is not None
        ]

    def __bool__(self) -> bool:
        return bool(self._kept)

    def restore(self) -> None:
        for distance, ranges in self._kept:
            if not java_class("java.util.Arrays").deepEquals(distance.getRanges(), ranges):
                distance.setInstances(distance.getInstances())


def _distances_in(part: JavaObject, seen: JavaObject) -> Iterator[JavaObject]:
    if part is None or seen.put(part, "") is not None:
        return
    if isinstance(part, java_class("weka.core.NormalizableDistance")):
        yield part
    elif isinstance(part, jpype.JArray | java_class("java.util.List")):
        for element in part:
            yield from _distances_in(element, seen)
    else:
        for field in _holding_fields(part.getClass()):
            yield from _distances_in(field.get(part), seen)


@cache
def _holding_fields(owner: JavaObject) -> list[JavaObject]:
    """The fields, inherited ones too, that can lead to a distance."""
    if owner is None or str(owner.getName()).startswith("java."):
        return []
    fields = [field for field in owner.getDeclaredFields() if _can_hold(field)]
    for field in fields:
        field.setAccessible(True)
    return fields + _holding_fields(owner.getSuperclass())


def _can_hold(field: JavaObject) -> bool:
    kind = field.getType()
    while kind.isArray():
        kind = kind.getComponentType()
    is_holder = any(java_class(name).class_.isAssignableFrom(kind) for name in _HOLDERS)
    return is_holder or _HOLDERS[0] in str(field.getGenericType())
