"""`label` beside a default CatBoost script, as whole processes, with a tenth of the rows labelled.

It needs catboost. Accuracy is on the rows whose label was hidden.
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

from harness import (
    FIGURES,
    WEKA_EBAL,
    parser_with_data_dir,
    print_table,
    read_rows,
    save_row,
    timed,
)

from weka_ebal.data.registry import locate, select_datasets

RESULTS = FIGURES / "catboost.csv"
DATASETS = (
    *("Automobile", "Cnae", "Ecoli", "Haberman", "ImageSegmentation", "MammographicMass"),
    *("OzoneLevelDetection", "SpectfHeart", "TicTacToeEndgame", "Yeast"),
)
SCRIPT = """
import sys, pandas, catboost
table = pandas.read_csv(sys.argv[1])
X, y = table.iloc[:, :-1].copy(), table.iloc[:, -1]
words = list(X.select_dtypes(exclude="number"))
X[words] = X[words].fillna("").astype(str)
model = catboost.CatBoostClassifier(verbose=0, allow_writing_files=False, cat_features=words)
model.fit(X[y.notna()], y[y.notna()])
table.loc[y.isna(), y.name] = model.predict(X[y.isna()]).ravel()
table.to_csv(sys.argv[2], index=False)
"""


def partly_labelled(arff: Path, out: Path) -> list[str]:
    """Writes the shuffled rows with every tenth label, and returns all the labels."""
    import numpy as np
    import pandas as pd

    from weka_ebal.data.files import read_table

    table = read_table(arff)
    rows = np.random.RandomState(0).permutation(table.labelled)
    frame = pd.DataFrame(table.features.values[rows]).add_prefix("x")
    for name, is_numeric in zip(frame, table.schema.is_numeric, strict=True):
        if not is_numeric:
            frame[name] = frame[name].map("v{:.0f}".format, na_action="ignore")
    truth = pd.Series(table.labels[rows]).map("k{}".format)
    frame.assign(kind=truth[::10]).to_csv(out, index=False)
    return truth.tolist()


def main() -> None:
    parser = parser_with_data_dir(__doc__)
    parser.add_argument("--datasets", nargs="*", default=DATASETS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "in.csv"), Path(scratch, "out.csv")
        commands = {
            "label": (*WEKA_EBAL, "label", source, "-o", out),
            "catboost": (sys.executable, "-c", SCRIPT, source, out),
        }
        for dataset in select_datasets(arguments.datasets):
            truth = partly_labelled(locate(dataset, arguments.data_dir), source)
            row = {"dataset": dataset.name}
            for name, command in commands.items():
                row[f"{name}_seconds"] = f"{timed(*command).seconds:.2f}"
                pairs = enumerate(zip(read_rows(out), truth, strict=True))
                right = [found["kind"] == true for n, (found, true) in pairs if n % 10]
                row[f"{name}_accuracy"] = f"{100 * fmean(right):.1f}"
            save_row(RESULTS, row, ("dataset",))
    rows = read_rows(RESULTS)
    print_table(list(rows[0]), [list(row.values()) for row in rows])
    ratio = geometric_mean(float(r["label_seconds"]) / float(r["catboost_seconds"]) for r in rows)
    gain = fmean(float(r["label_accuracy"]) - float(r["catboost_accuracy"]) for r in rows)
    print(f"label takes {ratio:.2f} of CatBoost's time, and is {gain:+.1f} points more accurate.")


if __name__ == "__main__":
    main()
