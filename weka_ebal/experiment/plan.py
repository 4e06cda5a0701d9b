"""What an experiment consists of: cells (a method on a dataset), each made of folds."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from typing import Any, Protocol

from weka_ebal.bridge.learners.adapters import names_columns, on_normalised_columns
from weka_ebal.bridge.learners.rows import Subset
from weka_ebal.bridge.runtime import jvm
from weka_ebal.experiment import splits
from weka_ebal.methods.base import Method
from weka_ebal.methods.state import Oracle, Outcome, Predictor
from weka_ebal.methods.transduction import too_fine_columns
from weka_ebal.methods.workers import Workers
from weka_ebal.storage import sha256_of
from weka_ebal.table import Table

# Raise this when a change alters any method's results, so that stored ones are not reused.
RESULTS_REVISION = 1
JAVA_8_REVISION = 1  # Added to it on Java 8, for changes that alter results there alone.


class Contestant(Protocol):
    @property
    def takes_wide_text(self) -> bool: ...

    def describe(self) -> dict[str, Any]: ...

    def estimated_seconds(self, rows: int, columns: int) -> float: ...

    def fit(
        self, labelled: Subset, unlabelled: Subset, workers: Workers, oracle: Oracle
    ) -> Outcome[Predictor]: ...


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    table: Table
    file_sha256: str | None = None
    partitions: splits.Partitioned | None = None


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: Dataset
    method: str
    contestant: Contestant
    protocol: splits.Protocol
    repeats: int
    folds_run: int
    printed: dict[str, Any] | None = None

    @cached_property
    def adapted(self) -> Contestant:
        """As `label` would run it, except under the published protocol, which must not change."""
        contestant, is_published = self.contestant, isinstance(self.protocol, splits.Published)
        if (
            is_published
            or not isinstance(contestant, Method)
            or not too_fine_columns(self.dataset.table)
        ):
            return contestant
        return contestant.with_learners(on_normalised_columns)

    @property
    def estimated_fold_seconds(self) -> float:
        features = self.dataset.table.features
        rows, columns = (
            len(features),
            len(features.schema.features) + 200 * bool(features.documents),
        )
        return self.contestant.estimated_seconds(rows - rows // self.protocol.folds, columns)

    def entry(self) -> dict[str, Any]:
        """The cell as the store keeps it. `key` covers all that decides its folds' results."""
        table = self.dataset.table
        splits.require_enough_rows(self.dataset.name, table, self.protocol)
        decisive: dict[str, Any] = {
            "content_sha256": table.digest,
            "protocol": splits.described(self.protocol),
            "options": self.contestant.describe(),
            "runtime": runtime_identity(),
        }
        if self.adapted is not self.contestant:
            decisive["rescaled"] = True
        if table.schema.layout and names_columns(str(decisive["options"])):
            decisive["layout"] = asdict(table.schema.layout)
        return {
            "key": hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest(),
            "dataset": self.dataset.name,
            "method": self.method,
            "repeats": self.repeats,
            "folds_run": self.folds_run,
            "rows": len(table.features),
            "columns": len(table.schema.features),
            "classes": len(table.schema.classes),
            "file_sha256": self.dataset.file_sha256,
            "printed": self.printed,
            **decisive,
        }


@cache
def runtime_identity() -> dict[str, Any]:
    java = jvm.java_major_version()
    return {
        "weka": jvm.weka_version(),
        "java": java,
        "jars": [sha256_of(jar) for jar in (*jvm.loaded_jars(), *jvm.package_jars())],
        "revision": RESULTS_REVISION + (JAVA_8_REVISION if java == 8 else 0),
    }
