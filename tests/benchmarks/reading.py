"""Time `read_table` beside pandas given the right options, and measure its memory.

Run ``python tests/benchmarks/reading.py``, which takes about two minutes. Add ``large``
for ten million rows. Each read has a process of its own, and the best of three counts.
"""

import multiprocessing
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from imbal_helpers.tables import read_table

GERMAN = {"sep": ";", "decimal": ","}


def numbers(n_rows, n_columns, digits=6):
    rng = np.random.default_rng(0)
    values = rng.normal(0, 10, (n_rows, n_columns - 1)).round(digits)
    return pd.DataFrame(values).add_prefix("x").assign(y=rng.binomial(1, 0.01, n_rows))


def mixed(n_rows, n_columns):
    """Numbers with gaps, three columns of categories, a date and a time."""
    rng = np.random.default_rng(1)
    table = numbers(n_rows, n_columns - 5, digits=2)
    for name in table.columns[:-1]:
        table.loc[rng.random(n_rows) < 0.05, name] = np.nan
    for size in 3, 50, 1000:
        names = [f"Shop {k}" for k in range(size)]
        table[f"shop{size}"] = pd.Categorical.from_codes(
            rng.integers(size, size=n_rows), names
        )
    start = np.datetime64("2023-01-01")
    seconds = rng.integers(730 * 86400, size=n_rows).astype("timedelta64[s]")
    return table.assign(day=start + rng.integers(730, size=n_rows), at=start + seconds)


def totalled(n_rows, n_columns):
    table = numbers(n_rows, n_columns)
    return pd.concat([table, pd.DataFrame([{**table.sum(), "x0": "Total"}])])


DAY_FIRST = {"date_format": "%d.%m.%Y %H:%M:%S"}
DATES = {"parse_dates": ["day", "at"]}
# name: the table, its shape, the file, options to write it, options to read it
CASES = {
    "clean numbers": (numbers, (285_000, 31), "a.csv", {}, {}),
    "dates, categories, gaps": (mixed, (285_000, 20), "b.csv", {}, DATES),
    "decimal commas": (numbers, (285_000, 31), "c.csv", GERMAN, GERMAN),
    "every digit": (partial(numbers, digits=15), (285_000, 31), "h.csv", {}, {}),
    "day-first dates": (mixed, (285_000, 20), "i.csv", DAY_FIRST, DATES | DAY_FIRST),
    "a row of totals": (totalled, (285_000, 31), "j.csv", {}, {"nrows": 285_000}),
    "wide": (numbers, (3_000, 500), "d.csv", {}, {}),
    "small": (mixed, (5_000, 20), "e.csv", {}, DATES),
    "xlsx": (mixed, (20_000, 20), "f.xlsx", {}, {"engine": "calamine"}),
}
LARGE = {"large": (mixed, (10_000_000, 12), "g.csv", {}, DATES)}


def measure(read, path, options):
    """Return the seconds, and the most megabytes that the reading added."""
    process, finished = psutil.Process(), threading.Event()
    memory = [process.memory_info().rss]

    def watch():
        while not finished.wait(0.01):
            memory.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    try:
        read(path, **options)
    finally:
        finished.set()
    return time.perf_counter() - start, (max(memory) - memory[0]) / 1e6


def alone(*arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(measure, arguments)


def main(cases, folder):
    print("| table | size | ours, s | pandas, s | ratio | peak MB | as float64, MB |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, (make, (n_rows, n_columns), file, written, read) in cases.items():
        path, is_text = Path(folder, file), file.endswith(".csv")
        write = pd.DataFrame.to_csv if is_text else pd.DataFrame.to_excel
        write(make(n_rows, n_columns), path, index=False, **written)
        ours, peak = min(alone(read_table, path, {"target": "y"}) for _ in range(3))
        peer = pd.read_csv if is_text else pd.read_excel
        theirs, _ = min(alone(peer, path, read) for _ in range(3))
        print(
            f"| {name} | {n_rows:,} × {n_columns} | {ours:.2f} | {theirs:.2f} | "
            f"{ours / theirs:.1f} | {peak:,.0f} | {n_rows * n_columns * 8e-6:,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(LARGE if "large" in sys.argv else CASES, folder)
