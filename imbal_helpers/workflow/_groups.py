"""Recognise rows that belong together: one customer's, or copies of one row.

Such rows share a value, and the positives gather in it. A real effect gathers them
too, but then the neighbouring values do the same.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._types import Booleans, Integers
from ._names import is_named_as_key, is_named_as_kind
from ._time import is_counter, is_whole
from ._traits import fixed_traits, measured_traits

MIN_GROUPS = 60  # more than the states of a country, which new rows will share
MIN_KEY_VALUES = 20  # in a column that cannot be such a list
LARGEST_GROUP = 0.05  # of the rows; a commoner value, such as zero, names nobody
LARGEST_NAMED_GROUP = 0.25  # a fold's worth
NEIGHBOURS = 5  # values on each side


def find_groups(
    X: pd.DataFrame, y: Booleans, rng: np.random.Generator
) -> tuple[Integers | None, list[str]]:
    """Return each row's group, if there are groups, and the columns that show them."""
    positives = X[[name for name in X if not is_named_as_kind(name)]][y]
    repeating = [name for name in positives if not positives[name].dropna().is_unique]
    # A key that repeats needs no proof: a real signal passes the harder test too.
    named = [
        n for n in positives if _is_key(X[n]) and X[n].nunique() < 0.9 * X[n].count()
    ]
    keys = [[name] for name in dict.fromkeys(named + repeating)]
    if fixed := fixed_traits(positives[repeating], rng):
        keys.append(fixed)
    strengths = [max(_gathering(X[key], y), float(key[0] in named)) for key in keys]
    groups = np.arange(len(y))
    columns: list[str] = []
    for k in np.argsort(np.negative(strengths), kind="stable")[:3]:
        if strengths[k] <= 0:
            break
        joined = _join(groups, _number_rows(X[keys[k]]))
        coarser = joined.max() < 0.9 * groups.max() or not columns
        if coarser and np.bincount(joined).max() <= LARGEST_NAMED_GROUP * len(y):
            groups, columns = joined, columns + keys[k]
    if columns:
        return groups, list(dict.fromkeys(columns))
    # Its own generator, so that a search in vain changes no split.
    return measured_traits(X[list(positives)], y, rng.spawn(1)[0])


def find_identifiers(X: pd.DataFrame, keys: list[str]) -> list[str]:
    """Return the columns that only name rows, or the groups that `keys` show."""
    return [
        str(name)
        for name, column in X.items()
        if is_counter(column) or _is_key(column) or _names_rows(column, name in keys)
    ]


def _is_key(column: pd.Series) -> bool:
    if not is_named_as_key(column.name):
        return False
    whole = column.dtype.kind in "iuf" and is_whole(column)
    return (whole or column.dtype == "category") and column.nunique() >= MIN_KEY_VALUES


def _names_rows(column: pd.Series, shows_groups: bool) -> bool:
    if column.dtype != "category":
        return False
    many = MIN_KEY_VALUES if shows_groups else max(MIN_GROUPS, column.count() / 5)
    return column.nunique() >= many


def _number_rows(key: pd.DataFrame) -> Integers:
    """Number the distinct rows in order; -1 is a gap, or a value too common."""
    codes = key.groupby(list(key), observed=True, dropna=key.shape[1] == 1).ngroup()
    codes = codes.fillna(-1).to_numpy(np.int64)
    named = key.shape[1] == 1 and is_named_as_key(key.columns[0])
    largest = LARGEST_NAMED_GROUP if named else LARGEST_GROUP
    common = np.bincount(codes + 1)[codes + 1] > largest * len(codes)
    return np.where(common, -1, codes)


def _gathering(key: pd.DataFrame, y: Booleans) -> float:
    """Return how far the pairs of positives that share a value exceed chance.

    The result is in standard errors beyond a margin, so above zero means "clearly".
    """
    column, alone = key.iloc[:, 0], key.shape[1] == 1
    if alone and column.nunique() < MIN_KEY_VALUES:
        return 0
    codes = _number_rows(key) + 1
    rows, positives = np.bincount(codes)[1:], np.bincount(codes, y)[1:]
    rows, positives = rows[rows > 0], positives[rows > 0]
    unordered = alone and (column.dtype == "category" or _is_key(column))
    # States and the like come as categories, or as small codes.
    like_states = (
        alone
        and not _is_key(column)
        and (
            column.dtype.kind not in "iuf" or (is_whole(column) and column.max() < 100)
        )
    )
    if len(rows) < (MIN_GROUPS if like_states else MIN_KEY_VALUES):
        return 0
    rate = positives.sum() / rows.sum() if unordered else _nearby_rate(rows, positives)
    pairs, expected = positives * (positives - 1) / 2, positives * (rows - 1) * rate / 2
    # One or two odd values, such as a code for "unknown", are no sign of groups.
    usual = np.argsort(pairs - expected)[:-2]
    seen, chance = pairs[usual].sum(), expected[usual].sum()
    strength = (seen - 1.3 * chance) / np.sqrt(chance + 1) - 4
    return 2 * strength if unordered else strength  # a key names the groups best


def _nearby_rate(rows: Integers, positives: np.ndarray) -> np.ndarray:
    """Return the rate among the values just below or just above, whichever is more."""
    window = np.ones(NEIGHBOURS)
    rates = np.convolve(positives, window) / np.convolve(rows, window)
    below, above = rates[: len(rows) - 1], rates[NEIGHBOURS:]
    return np.maximum(np.append(rates[0], below), np.append(above, rates[-1]))


def _join(groups: Integers, codes: Integers) -> Integers:
    """Merge the groups whose rows share a code."""
    n, linked = groups.max() + 1, codes >= 0
    links = np.ones(linked.sum(), bool), (groups[linked], n + codes[linked])
    size = n + codes.max() + 1
    _, component = connected_components(coo_array(links, (size, size)), directed=False)
    return pd.factorize(component[groups])[0]
