"""Recognise a column that says when each row happened."""

import re

import numpy as np
import pandas as pd

from .._types import Booleans
from ._names import is_named, is_named_as_key, words

YEARS, UNIX_SECONDS = (1900, 2100), (9e8, 2.2e9)
LONGEST_RECORD = 50  # years; birthdays span more
EVEN = 2.5  # the fastest pace over the slowest, in a column that counts
SAMPLE = 5000  # rows that decide what a column looks like
# Dates of these kinds describe a person or a thing, not the moment of the row.
_TRAITS = {"birth", "birthday", "birthdate", "born", "dob", "yob", "geburtsdatum"}
_TRAITS |= {"built", "construction", "manufactured", "model", "vehicle", "car"}
_TRAITS |= {"founded", "expiry", "expires", "expiration", "生年月日"}
# These may be either: a customer's first day, or the row's own in a table of sign-ups.
STARTS = re.compile("sign(ed)?up|join|regist|enrol|hire|since|account(open|creat)")
_VISITS = re.compile("^(last|latest|previous|next)|renew|(contract|subscription)end")
_MOMENTS = {"date", "datetime", "timestamp", "ts", "created"}
# With more distinct values than these, a column counts on instead of going round.
_CYCLES = {"day": 31, "week": 53, "month": 12, "quarter": 4, "period": 3, "step": 31}
_FILLERS = {"at", "on", "number", "num", "no", "nr", "index", "idx", "id"}


def find_time(X: pd.DataFrame, y: Booleans) -> str | None:
    """Return the likeliest column: a date, else a period, else a rising counter."""
    sample = X.iloc[:: len(X) // SAMPLE + 1]
    filled = {
        str(name): column.dropna()
        for name, column in sample.items()
        if column.dtype.kind in "iufM" and _TRAITS.isdisjoint(words(name))
    }
    usable = {
        name: column
        for name, column in filled.items()
        if len(column) > len(sample) / 2 and column.min() < column.max()
    }
    # If the risk climbs along a customer's first or last day, the table lists customers
    # as they stood on one day, and all such dates describe them.
    own = [n for n in usable if is_named(n, STARTS, _VISITS) and _is_dated(usable[n])]
    lists_customers = any(_sets_the_risk(X[name], y) for name in own)
    traits = [usable.pop(name) for name in own if lists_customers]
    if dates := [column for column in usable.values() if _is_date(column)]:
        return _own_date(dates)
    if periods := [name for name, column in usable.items() if _is_period(column)]:
        return max(periods, key=lambda name: usable[name].median())
    counter = next((name for name in usable if is_counter(X[name])), None)
    # Rows that were sorted by a feature, and then numbered, are in no order of time.
    if counter and (_climbs(y) or _climbs(y[::-1])):
        features = (usable[name] for name in usable if not is_named_as_key(name))
        if any(map(_is_sorted_measure, features)) or any(map(is_sorted, traits)):
            return None
    return counter


def _own_date(dates: list[pd.Series]) -> str:
    """Rows are collected in a short window, and their other dates spread beyond it."""
    dates = [date for date in dates if date.nunique() >= 10] or dates
    shortest = min(np.ptp(_range(date)) for date in dates)
    close = [date for date in dates if np.ptp(_range(date)) <= 1.2 * shortest]
    # Of "opened" and "closed", the first is the moment of deciding.
    return str(min(close, key=lambda d: (is_named(d.name, STARTS), d.median())).name)


def _sets_the_risk(date: pd.Series, y: Booleans) -> bool:
    by_date = pd.Series(y, date).groupby(level=0).transform("mean")  # for ties
    risk = by_date.dropna().sort_index().to_numpy()
    # Those who started first may only have had longer to turn positive.
    return _climbs(risk) or (_climbs(risk[::-1]) and not is_named(date.name, STARTS))


def _climbs(risk: np.ndarray) -> bool:
    """Whether the risk is highest at the end, as along a feature. A wave dies down."""
    # The root of a count has a standard error of a half, whatever the count.
    roots = np.sqrt([part.sum() for part in np.array_split(risk, 10)])
    return roots[-1] > max(1.2 * np.median(roots) + 1, roots[1:].max() - 1.5)


def is_sorted(column: pd.Series | pd.Index) -> bool:
    return column.is_monotonic_increasing or column.is_monotonic_decreasing


def _is_sorted_measure(column: pd.Series) -> bool:
    """Sorted, and faster in its tails. A clock or a batch number keeps one pace."""
    if not is_sorted(column):
        return False
    distinct, counts = np.unique(column.to_numpy(float), return_counts=True)
    places = counts.cumsum() - counts / 2
    paces = np.diff(np.interp(np.linspace(places[0], places[-1], 6), places, distinct))
    return paces.max() > EVEN * paces.min()


def is_counter(column: pd.Series) -> bool:
    """Whole numbers that rise, or fall, from row to row at about one pace.

    Sorted amounts rise too, but faster in their tails.
    """
    if column.dtype.kind not in "iuf":
        return False
    numbers = column.to_numpy(float, na_value=0)
    for values in numbers[:500], numbers:  # most columns fail on their first rows
        one_way = abs(np.sign(np.diff(values)).mean()) > 0.97
        if not (one_way and len(np.unique(values)) > 0.9 * len(values)):
            return False
    steps = np.abs(np.diff(numbers))
    paces = [np.median(part) for part in np.array_split(steps, min(len(steps), 10))]
    even = max(paces) <= EVEN * min(paces)
    return is_whole(column) and (even or is_named_as_key(column.name))


def is_whole(column: pd.Series) -> bool:
    return bool(
        np.mean(column.array[:SAMPLE].to_numpy(float, na_value=0) % 1 > 0) < 0.02
    )


def _range(column: pd.Series) -> np.ndarray:
    """Return the ends, less a few odd cells such as 1900-01-01 for "unknown"."""
    return np.sort(column.to_numpy())[[len(column) // 50, -1 - len(column) // 50]]


def _is_dated(column: pd.Series) -> bool:
    return _is_date(column) or _is_period(column)


def _is_date(column: pd.Series) -> bool:
    if column.dtype.kind != "M":
        return False
    return np.ptp(_range(column)) <= np.timedelta64(365 * LONGEST_RECORD, "D")


def _is_period(column: pd.Series) -> bool:
    """A year, a date written as 20240131 or in Unix time, or a count of periods."""
    if column.dtype.kind == "M":
        return False
    name = [word for word in words(column.name) if word not in _FILLERS] or [""]
    low, high = _range(column)
    if name[-1] in _MOMENTS or (name == ["year"] and low >= YEARS[0]):
        return column.nunique() > 2 or low >= YEARS[0]
    for unit in 1, 100, 10_000:
        if YEARS[0] <= low // unit <= high // unit <= YEARS[1] and is_whole(column):
            return (high - low) // unit <= LONGEST_RECORD
    for unit in 1, 1000:
        if UNIX_SECONDS[0] <= low / unit <= high / unit <= UNIX_SECONDS[1]:
            return not is_named_as_key(column.name)
    if name[-1] in {"time", *_CYCLES} and column.is_monotonic_increasing:
        return True
    return len(name) == 1 and column.nunique() > _CYCLES.get(name[0], np.inf)
