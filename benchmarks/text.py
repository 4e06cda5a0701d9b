"""`auto` on text beside the usual script, TF-IDF and logistic regression, on the same labels.

    python benchmarks/text.py FILE.csv... [--share 0.05] [--seeds 0,1] [--runs script,auto]

Each file is fully labelled, in the column `class`. Figures are on the rows whose label was hidden.
"""

import argparse
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from weka_ebal import AutoClassifier, DataWarning, ReadOptions

RUNS = ("script", "auto", "labels alone", "embeddings", "text ignored")


def kept_labels(y: np.ndarray, share: float, seed: int) -> np.ndarray:
    random, known = np.random.RandomState(seed), np.zeros(len(y), bool)
    for name in np.unique(y):
        rows = np.flatnonzero(y == name)
        known[random.choice(rows, max(1, round(share * len(rows))), replace=False)] = True
    return known


def script(X: pd.DataFrame, y: np.ndarray, known: np.ndarray) -> np.ndarray:
    texts = X.select_dtypes(exclude="number").fillna("").astype(str).agg(" ".join, axis=1)
    model = make_pipeline(
        TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=500)
    )
    return model.fit(texts[known], y[known]).predict(texts[~known])


def measured(run: str, X: pd.DataFrame, y: np.ndarray, known: np.ndarray) -> dict[str, float]:
    truth = y[~known]
    if run == "script":
        return {"accuracy": 100 * np.mean(script(X, y, known) == truth)}
    if run == "labels alone":
        model = AutoClassifier().fit(X[known], y[known])
        return {"accuracy": 100 * np.mean(model.predict(X[~known]) == truth)}
    prose = [name for name in X.select_dtypes(exclude="number") if X[name].nunique() > 100]
    ignored = prose if run == "text ignored" else ()
    options = ReadOptions(embeddings=run == "embeddings", ignore=ignored)
    model = AutoClassifier(read_options=options).fit(X, np.where(known, y, None))
    is_right = model.transduction_[~known] == truth
    confidence = model.label_distributions_[~known].max(axis=1)
    gaps = np.bincount((10 * confidence).astype(int), is_right - confidence)
    found = {"accuracy": is_right.mean(), "calibration_error": np.abs(gaps).sum() / len(truth)}
    if claim := model.accuracy_:
        found |= {"estimate": claim.estimate, "low": claim.low, "high": claim.high}
    return {name: 100 * value for name, value in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--share", type=float, default=0.05)
    parser.add_argument("--seeds", default="0,1")
    parser.add_argument("--runs", default=",".join(RUNS[:4]), help=", ".join(RUNS))
    options = parser.parse_args()
    warnings.simplefilter("ignore", DataWarning)
    measures = ("accuracy", "calibration_error", "estimate", "low", "high", "seconds")
    print("dataset,share,seed,run", *measures, sep=",")
    for path in options.files:
        table = pd.read_csv(path)
        X, y = table.drop(columns="class"), table["class"].astype(str).to_numpy(object)
        for seed in map(int, options.seeds.split(",")):
            known = kept_labels(y, options.share, seed)
            for run in options.runs.split(","):
                started = time.perf_counter()
                found = measured(run, X, y, known) | {"seconds": time.perf_counter() - started}
                cells = (f"{found[name]:.2f}" if name in found else "" for name in measures)
                print(path.stem, options.share, seed, run, *cells, sep=",")
                sys.stdout.flush()


if __name__ == "__main__":
    main()
