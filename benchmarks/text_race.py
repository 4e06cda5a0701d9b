"""Time and memory on text beside a TF-IDF script, as whole processes, with 5% labelled.

Each file is fully labelled, with its labels in `class` and one other column of text.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import FIGURES, WEKA_EBAL, print_table, read_rows, save_row, timed

RESULTS = FIGURES / "text_speed.csv"
MAX_EMBEDDED_ROWS = 10_000
SCRIPT = """
import sys, pandas
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
table = pandas.read_csv(sys.argv[1])
texts, known = table.drop(columns="class").iloc[:, 0].fillna(""), table["class"].notna()
model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=500))
table.loc[~known, "class"] = model.fit(texts[known], table["class"][known]).predict(texts[~known])
table.to_csv(sys.argv[2], index=False)
"""


def partly_labelled(whole: Path, out: Path) -> int:
    import pandas as pd
    from text import kept_labels

    table = pd.read_csv(whole, dtype=str)
    table["class"] = table["class"].where(kept_labels(table["class"].to_numpy(object), 0.05, 2))
    table.to_csv(out, index=False)
    return len(table)


def race(whole: Path, folder: Path) -> None:
    source, out, model = folder / "in.csv", folder / "out.csv", folder / "model"
    with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts at its parent's.
        rows = apart.submit(partly_labelled, whole, source).result()
    label = (*WEKA_EBAL, "label", source, "--class", "class", "-o", out, "--model", model)
    commands = {
        "The script": (sys.executable, "-c", SCRIPT, source, out),
        "`label`": label,
        "`predict`": (*WEKA_EBAL, "predict", model, source, "-o", out),
    }
    if rows <= MAX_EMBEDDED_ROWS:
        commands["`label --embeddings`"] = commands["The same again"] = (*label, "--embeddings")
    for name, command in commands.items():
        run = timed(*command)
        figures = {"seconds": f"{run.seconds:.1f}", "peak_mb": f"{run.peak_megabytes:.0f}"}
        row = {"dataset": whole.stem, "rows": str(rows), "case": name, **figures}
        save_row(RESULTS, row, ("dataset", "case"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    for whole in parser.parse_args().files:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["WEKA_EBAL_CACHE"] = scratch  # No embedding is known yet.
            race(whole, Path(scratch))
    rows = read_rows(RESULTS)
    print_table(list(rows[0]), [list(row.values()) for row in rows])


if __name__ == "__main__":
    main()
