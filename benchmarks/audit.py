"""`audit` beside cleanlab, on the same labels with a tenth of them flipped, and on clean ones.

    python benchmarks/audit.py FILE... [--seed 0]

It needs cleanlab. Each file is fully labelled, and at most 1,000 of its rows are used. cleanlab
gets five-fold probabilities from a random forest, or from TF-IDF and logistic regression.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from weka_ebal.data.files import read_table
from weka_ebal.data.matrix import NumericCoder
from weka_ebal.data.text_features.featuriser import with_text_features
from weka_ebal.defaults import DEFAULT_SEED
from weka_ebal.progress import unreported
from weka_ebal.table import Table
from weka_ebal.trust.wrong_labels import Audit

MOST_ROWS = 1000


def with_flips(table: Table, share: float, seed: int) -> tuple[Table, np.ndarray]:
    random, features = np.random.RandomState(seed), table.features
    rows = random.permutation(table.labelled)[:MOST_ROWS]
    classes, codes = np.unique(table.labels[rows], return_inverse=True)
    is_flipped = random.permutation(len(rows)) < share * len(rows)
    codes = (codes + is_flipped * random.randint(1, len(classes), len(rows))) % len(classes)
    return Table(features.of_rows(rows), classes[codes]), is_flipped


def by_cleanlab(table: Table) -> tuple[np.ndarray, np.ndarray]:
    features, y = table.features, np.unique(table.labels, return_inverse=True)[1]
    if features.documents:
        X, learner = features.documents.texts, LogisticRegression(C=10, max_iter=500)
        model = make_pipeline(TfidfVectorizer(sublinear_tf=True), learner)
    else:
        X = NumericCoder(table.schema, features.values)(features.values)
        model = RandomForestClassifier(random_state=0)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    answers = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    return 1 - get_label_quality_scores(y, answers), find_label_issues(y, answers, n_jobs=1)


def by_audit(table: Table) -> tuple[np.ndarray, np.ndarray]:
    table = Table(with_text_features(table.features, None)[0], table.labels)
    audit = Audit.of(table, DEFAULT_SEED, None, unreported)
    back = np.argsort(audit.rows)
    return audit.doubt[back], audit.flagged[back]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    print("dataset,tool,average_precision,precision,recall,flagged_when_clean")
    for path in options.files:
        noisy, is_flipped = with_flips(read_table(path), 0.1, options.seed)
        clean = with_flips(read_table(path), 0, options.seed)[0]
        for name, tool in (("audit", by_audit), ("cleanlab", by_cleanlab)):
            doubt, flagged = tool(noisy)
            found = (flagged & is_flipped).sum()
            shares = [average_precision_score(is_flipped, doubt), found / max(1, flagged.sum())]
            shares += [found / is_flipped.sum(), tool(clean)[1].mean()]
            print(path.stem, name, *(f"{100 * share:.1f}" for share in shares), sep=",", flush=True)


if __name__ == "__main__":
    main()
