"""What turns one raw column into features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.sheet import Column
from weka_ebal.table import Attribute, Floats


@dataclass(frozen=True)
class ColumnEncoder(ABC):
    """Its fields are all that it has learned, and are saved in a model file as JSON."""

    kind: ClassVar[str]
    name: str

    @classmethod
    @abstractmethod
    def accepts(cls, column: Column, cells: Cells) -> bool:
        """Whether the column is of this kind."""

    @classmethod
    @abstractmethod
    def fitted(cls, column: Column, cells: Cells, *, is_stated: bool) -> Self:
        """`is_stated` is the user's word that the column is of this kind."""

    @abstractmethod
    def encode(self, column: Column, cells: Cells) -> Floats:
        """A row for each cell, and a column for each of `attributes`."""

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return (Attribute(self.name),)
