"""Decide what a model may learn from the dates that are not the row's own time.

A date gives its place in the calendar ("days") and its distance from the row's time
("age"). "Opened last week" stays true next year, but "opened in May" does not.
"""

import pandas as pd

from .._messages import quote
from .._types import Booleans
from ._names import is_named, words
from ._time import STARTS

LASTING = pd.Timedelta(days=500)  # the middle half of dates that a month hardly moves
OFTEN = 0.03  # of the rows; fewer may be typing errors
# Whole words only: "overdue", "expired" and "renewed" record what happened later.
_PLANNED = {"due", "duedate", "deadline", "scheduled", "planned", "renewal", "maturity"}
_PLANNED |= {"expiry", "expires", "expiration"}

Withheld = list[tuple[str, str]]  # a column, and a part of it


def withhold_dates(
    X: pd.DataFrame, y: Booleans, time: pd.Series | None
) -> tuple[Withheld, str]:
    """Return the parts that would leak or soon stop working, and say so."""
    dates = {str(n): X[n] for n in X if X[n].dtype.kind == "M" and X[n].notna().any()}
    if time is None:
        passing = [name for name, date in dates.items() if _soon_passes(date)]
        note = (
            f" The calendar days in {quote(passing)} were not used, as a rule on them "
            "would soon stop working. Count them from the day of deciding instead."
        )
        return [(name, "days") for name in passing], note if passing else ""
    ages = {name: time - date for name, date in dates.items()}
    later = [name for name, age in ages.items() if _lies_ahead(name, age, y)]
    # A day of manufacture can mark a bad batch. Of a customer's first, the age counts.
    passing = [
        name
        for name, age in ages.items()
        if name in later or is_named(name, STARTS) or _soon_passes(age)
    ]
    note = (
        f" The wait until {quote(later)} was not used, as it is seldom known in time. "
        "If it is, name the column in TRUSTED."
    )
    withheld = [(name, "days") for name in passing] + [(name, "age") for name in later]
    return withheld, note if later else ""


def _soon_passes(dates: pd.Series) -> bool:
    return bool(dates.quantile(0.75) - dates.quantile(0.25) < LASTING)


def _lies_ahead(name: str, age: pd.Series, y: Booleans) -> bool:
    """Whether an unplanned date often comes after the row's time, in either class."""
    shares = (age < pd.Timedelta(0)).groupby(y).mean()
    return bool(shares.max() > OFTEN) and _PLANNED.isdisjoint(words(name))
