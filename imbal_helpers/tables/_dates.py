"""Read dates in each order that their day, month and year could stand in."""

import re
import warnings
from collections.abc import Sequence

import pandas as pd

ORDERS = "dmy", "mdy", "ymd"
_THREE_PARTS = re.compile(
    r"(\d{1,4})(?:[-/年]|\. ?)(\d{1,2})(?:[-/月]|\. ?)(\d{1,4})日?(?:,? |T|$)(.*)"
)
_MONTH = r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
# The year must be there, or the parser would take it from today's date.
_IN_WORDS = re.compile(
    rf"(?=.*{_MONTH}).*\b(19|20)\d\d\b.*|\d\d?[- ]{_MONTH}[- ]\d\d\b.*", re.IGNORECASE
)
_REWRITES = {
    re.compile(r"((?:19|20)\d\d)[-/年](\d\d?)月?"): r"\1-\2-01",
    re.compile(r"(\d\d?)[-/]((?:19|20)\d\d)"): r"\2-\1-01",
    re.compile(r"(\d\d?)([a-zA-Z]{3})(\d{4})"): r"\1 \2 \3",
    re.compile(r"(Q[1-4])[-/ ]?(\d{4})"): r"\2\1",
    re.compile(r"(\d{4})[/ ](Q[1-4])"): r"\1\2",
    re.compile(r"(.+?) ?\([月火水木金土日]\)(.*)"): r"\1\2",
    re.compile(r"(.+?) ?(\d\d?)時(\d\d?)分"): r"\1 \2:\3",
    re.compile(r"(.+) Uhr"): r"\1",
}
# These look like numbers, and are tried only on a column that is said to be a time.
_REWRITES_OF_NUMBERS = {
    re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)"): r"\1-\2-\3",
    re.compile(r"(\d\d?)(\d\d)((?:19|20)\d\d)"): r"\1/\2/\3",
    re.compile(r"(\d\d?)\.((?:19|20)\d\d)"): r"\2-\1-01",
}
_QUARTER = re.compile(r"\d{4}-?Q[1-4]")


def date_readings(cells: Sequence[str], *, is_time: bool = False) -> pd.DataFrame:
    """Return each cell's date under each of the `ORDERS`, in UTC if it has a zone."""
    rewrites = _REWRITES | _REWRITES_OF_NUMBERS if is_time else _REWRITES
    cells = [_rewrite(cell, rewrites) for cell in cells]
    spelled = {order: [_year_first(cell, order) for cell in cells] for order in ORDERS}
    texts = pd.Series(spelled["dmy"] + spelled["mdy"] + spelled["ymd"], dtype=object)
    codes, distinct = pd.factorize(texts)
    dates = _parse(pd.Series(distinct)).to_numpy()[codes]
    return pd.DataFrame(dates.reshape(len(ORDERS), -1).T, columns=ORDERS)


def _rewrite(cell: str, rewrites: dict[re.Pattern[str], str]) -> str:
    for pattern, template in rewrites.items():
        if match := pattern.fullmatch(cell):
            cell = match.expand(template)
    return cell


def _year_first(cell: str, order: str) -> str:
    """Spell a date so that no parser can swap its parts; "" if it is not a date."""
    match = _THREE_PARTS.fullmatch(cell)
    if not match:
        return cell if _IN_WORDS.fullmatch(cell) or _QUARTER.fullmatch(cell) else ""
    *parts, clock = match.groups()
    part = dict(zip("ymd" if len(parts[0]) == 4 else order, parts, strict=True))
    year, month, day = part["y"], int(part["m"]), int(part["d"])
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year  # as strptime does
    if len(year) != 4 or not (1 <= month <= 12 and 1 <= day <= 31):
        return ""
    return f"{year}-{month:02}-{day:02} {clock}".rstrip()


def _parse(texts: pd.Series) -> pd.Series:
    def attempt(rows: pd.Series, form: str) -> pd.Series:
        dates = pd.to_datetime(rows, format=form, utc=True, errors="coerce")
        return dates.dt.tz_localize(None).dt.as_unit("us")

    dates = attempt(texts, "ISO8601")
    with warnings.catch_warnings(action="ignore"):  # about zones known by name only
        return dates.fillna(attempt(texts[dates.isna()], "mixed"))  # far slower
