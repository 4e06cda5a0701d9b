"""Keeps Python's garbage collector off the cores that Weka needs."""

import gc


class Freezer:
    """JPype answers Java's collections, many a second, with a full one in Python.

    Until `thaw`, whatever survives the first of those is left out of the rest.
    """

    def __init__(self) -> None:
        self._has_frozen = False
        gc.callbacks.append(self._freeze_survivors)

    def thaw(self) -> None:
        gc.callbacks.remove(self._freeze_survivors)
        if self._has_frozen:
            gc.unfreeze()

    def _freeze_survivors(self, phase: str, collection: dict[str, int]) -> None:
        if phase == "stop" and collection["generation"] == 2 and not self._has_frozen:
            self._has_frozen = True
            gc.freeze()
