"""Extrapolates the fold times that speed.py measured to the paper's whole stated protocol."""

import numpy as np
from harness import FIGURES, print_table, read_rows

from weka_ebal.data.registry import PaperDataset, paper_datasets

FOLDS = 100
CORES = (2, 64, 512)
# Adult is far outside the fitted range. This is the processor time of a fold that had not ended.
ADULT_FOLD_SECONDS = 9200


def logarithms(dataset: PaperDataset) -> list[float]:
    return [1, np.log(dataset.rows), np.log(dataset.columns)]


def main() -> None:
    datasets = {dataset.name: dataset for dataset in paper_datasets()}
    timed = [row for row in read_rows(FIGURES / "speed.csv") if row["one_core"]]
    measured = {row["dataset"]: float(row["one_core"]) / int(row["folds"]) for row in timed}
    known, seconds = (
        np.array([logarithms(datasets[name]) for name in measured]),
        np.log([*measured.values()]),
    )
    fit = np.linalg.lstsq(known, seconds)[0]
    error = np.exp(np.abs(known @ fit - seconds).max())
    print(
        f"Seconds grow as rows^{fit[1]:.2f} and columns^{fit[2]:.2f}, to within {error:.1f} times."
    )
    fold = {
        name: measured.get(name) or np.exp(fit @ logarithms(one)) for name, one in datasets.items()
    }
    fold["Adult"] = ADULT_FOLD_SECONDS
    rows = []
    for title, names in (("All 40 datasets", fold), ("Without Adult", fold.keys() - {"Adult"})):
        hours = [fold[name] / 3600 for name in names]
        total = 2 * FOLDS * sum(hours)  # EbAL-v1 and v2.
        rows.append([title, f"{total:,.0f}", *(f"{max(total / n, *hours):,.1f}" for n in CORES)])
    print_table(["", "Core-hours", *(f"Hours on {n} cores" for n in CORES)], rows)


if __name__ == "__main__":
    main()
