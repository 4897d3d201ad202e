"""Tell identifiers from measurements, and copied rows from rows that look alike."""

import re

import numpy as np
import pandas as pd

from .._types import Integers

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key|no\.?|nr|uuid|index|row\w*))|.*[a-z](Id|ID)|.*(番号|ID)"
    r"|(?i:id[\W_].*)"
)


def find_identifiers(X: pd.DataFrame) -> list[str]:
    """Return the columns that name a row, or a handful of rows, and measure nothing."""
    X = X.drop_duplicates()
    return [str(name) for name, column in X.items() if _is_identifier(column.dropna())]


def _is_identifier(column: pd.Series) -> bool:
    distinct = column.nunique()
    if distinct < max(50, len(column) / 5):
        return False
    if column.dtype.kind not in "iuf":
        return column.dtype == "category"
    # Amounts that filled their range so densely would repeat by chance.
    counts_up = distinct > 0.99 * len(column) and np.ptp(column) < 10 * distinct
    named_so = _ID_NAME.fullmatch(str(column.name))
    return bool((column % 1 == 0).all() and (counts_up or named_so))


def row_keys(X: pd.DataFrame) -> Integers:
    """Give equal rows the same number."""
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]


def find_copies(
    X: pd.DataFrame, y: Integers, time: pd.Series | None
) -> Integers | None:
    """Number the rows so that copies agree, if more rows are alike than by chance."""
    measured = X.drop(columns=find_identifiers(X))  # a copy may have a new identifier
    # A cut in time cannot part copies that share their time.
    keys = _excess_copies(measured if time is None else X.join(time))
    # Oversampling copies positives alone, and they are too few to show among all rows.
    among_positives = _excess_copies(measured[y == 1])
    if among_positives is not None:
        keys = np.arange(len(y)) if keys is None else keys
        keys[y == 1] = (
            pd.Series(keys[y == 1]).groupby(among_positives).transform("first")
        )
    return keys


def _excess_copies(X: pd.DataFrame) -> Integers | None:
    if X.empty or (keys := row_keys(X)).max() + 1 == len(X):
        return None
    # With few, coarse columns, strangers look alike. Shuffling shows how often.
    rng = np.random.default_rng(0)
    shuffled = pd.DataFrame(
        {name: X[name].array[rng.permutation(len(X))] for name in X}
    )
    alike, by_chance = (len(X) - k.max() - 1 for k in (keys, row_keys(shuffled)))
    return keys if alike > 2 * by_chance + len(X) / 1000 else None
