"""Recognise a file whose order is its only sign of time, or of who a row belongs to.

Readings of a slow sensor resemble the rows beside them, and one fault lasts for many
rows. A random split lets a model look the answer up next door.
"""

import numpy as np
import pandas as pd

from .._types import Booleans, Integers
from ._time import is_sorted

RUNS = 24  # so few that a border seldom cuts a fault in two
SAMPLE = 5000  # pairs of neighbouring rows
LONG_BLOCK = 20  # rows with one value


def find_runs(X: pd.DataFrame, y: Booleans) -> Integers | None:
    """Cut the file into runs, if neighbours share both their values and their luck."""
    if not (_come_in_runs(y) and _drifts(X, y)):
        return None
    # Sorting makes runs too, but new rows will share those.
    was_sorted = np.diff(y).sum() == 1 or any(_is_sorted_by(X[name]) for name in X)
    return None if was_sorted else np.arange(len(y)) * RUNS // len(y)


def _come_in_runs(y: Booleans) -> bool:
    """Whether positives follow each other closely more often than a while later."""
    places = np.flatnonzero(y)
    for reach in len(y) // RUNS // 4 ** np.arange(1, 10):
        itself, near, start, end = (
            places.searchsorted(places + k * reach, "right").sum() for k in (0, 1, 4, 8)
        )
        chance = (end - start) / 4
        if near - itself > 1.3 * chance + 5 * np.sqrt(chance + 1):
            return True
    return False


def _drifts(X: pd.DataFrame, y: Booleans) -> bool:
    """Whether a negative resembles the next in some column of numbers."""
    rows = np.flatnonzero(~y[:-1] & ~y[1:])[:: len(y) // SAMPLE + 1]
    now, then = (X.iloc[k].select_dtypes("number").rank() for k in (rows, rows + 1))
    with np.errstate(invalid="ignore", divide="ignore"):  # a column may be constant
        return bool((now.corrwith(then.set_axis(now.index)) > 0.5).any())


def _is_sorted_by(column: pd.Series) -> bool:
    """Whether its values stand in order, or at least each in one long block."""
    codes, values = pd.factorize(column.dropna())
    if len(values) < 2 or (np.diff(codes) < 0).any():
        return False
    return is_sorted(values) or len(codes) / len(values) >= LONG_BLOCK
