"""`audit` for arrays and frames."""

from typing import Any

import numpy as np
import pandas as pd

from weka_ebal.data.arrays import ArrayEncoder, as_rows
from weka_ebal.data.formats.frames import is_frame
from weka_ebal.data.given_labels import AUTO, GivenLabels
from weka_ebal.data.read_options import ReadOptions
from weka_ebal.data.text_features.featuriser import with_text_features
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.estimators.base import seed_from
from weka_ebal.progress import unreported
from weka_ebal.table import Table
from weka_ebal.trust.wrong_labels import Audit


def audit_labels(
    X: Any,
    y: Any,
    *,
    random_state: Any = None,
    unlabelled: Any = AUTO,
    read_options: ReadOptions | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Find the labels in y that are probably wrong.

    Parameters
    ----------
    X, y, unlabelled, read_options
        As for every `WekaEstimator`.
    random_state : int or RandomState, optional
    jobs : int, optional
        Cores to use; all by default. It never changes the result.

    Returns
    -------
    DataFrame
        The labelled rows, most doubtful first and indexed by their positions in X. The columns
        are `given`, `suggested`, `doubt` and `flagged`, as in `AuditResult`; `typo`, for a class
        that looks like a misspelling of the suggested one; and `conflict`, for a row that has an
        identical one with another label.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from weka_ebal import audit_labels
    >>> X, y = load_wine(return_X_y=True)
    >>> y[5] = 2
    >>> audit_labels(X, y).head(1)[["given", "suggested", "flagged"]]
       given  suggested  flagged
    5      2          0     True
    """
    X = X if is_frame(X) or hasattr(X, "toarray") else np.asarray(as_rows(X))
    encoder, table = ArrayEncoder.fit(
        X[:, None] if len(X.shape) == 1 else X,
        GivenLabels(y, unlabelled, read_options),
        read_options,
    )
    table = Table(with_text_features(table.features, encoder.options.embeddings)[0], table.labels)
    audit = Audit.of(table, seed_from(random_state, DEFAULT_SEED), jobs, unreported)
    given = table.labels[audit.rows]
    columns = {
        "given": encoder.classes[given],
        "suggested": encoder.classes[audit.suggested],
        "doubt": audit.doubt,
        "flagged": audit.flagged,
        "typo": np.isin(given, list(audit.typos)),
        "conflict": np.isin(audit.rows, [row for rows in audit.conflicts for row in rows]),
    }
    return pd.DataFrame(columns, index=audit.rows)
