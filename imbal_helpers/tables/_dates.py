"""Read dates in each order that their day, month and year could stand in."""

import datetime
import re
from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ._cells import as_strings, stored
from ._numbers import hours
from ._spelling import CONVENTIONS

ORDERS = CONVENTIONS["date"]
ISO = "[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9:.]+(Z|[-+](0|1[0-4])[0-9:]*)?)?"
_BATCH = 500_000  # texts at a time, to save memory
_FIRST_YEAR = 1940  # two digits stand for this year or one of the next 99
_MONTHS = {"H": 6, "Q": 3, "M": 1}  # in a half, a quarter and a month
# Hours east of UTC. Names with several meanings, such as CST and IST, are left out.
_ZONES = {"UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "JST": 9}
_ZONES |= {"KST": 9, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_HALF = r"(?i: ?[AP](?:\.? ?M)?\b\.?)"
_TIME = (
    rf"[T, ]*(?P<clock>\d\d?[:時][\d:.,]*\d{_HALF}?|\b\d\d?(?i: ?[AP]M\b))分?"
    r" ?(?P<zone>(?:[A-Z]{3,5}\b|Z|Uhr)?(?: ?[-+][\d:]+)?)(?: \(.*\))?"
)
_YEAR, _MONTH = r"((?:19|20)\d\d)", "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
_THREE_PARTS = r"(\d{1,4})(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d{1,4})"
_REWRITES: dict[str, Any] = {
    r" ?\([月火水木金土日]\)|月$|日": "",
    r"[年月]": "-",
    rf"^{_MONTH}[a-z]*-\d\d$": r"1-\g<0>",  # as spreadsheets show a month
    rf"(^\d\d?[- ]{_MONTH}\w*[- ]|FY ?)(\d\d)\b": lambda m: m[1] + _full_year(m[2]),
    rf"^FY ?{_YEAR}([-/]\d+)?$": r"\1-1",
    rf"^([HQW]\d\d?|\d\d?(?=[-/]))[-/ ]?(?:FY ?)?{_YEAR}$": r"\2-\1",
    rf"^(?:FY ?)?{_YEAR}[-/ ]?([HQMW])(\d\d?)$": lambda m: _start(*m.groups()),
    rf"^{_YEAR}[-/](\d\d?)$": r"\1-\2-1",
}
# These look like numbers, and are tried only on a column that is said to be a time.
_REWRITES_OF_NUMBERS = {
    rf"^{_YEAR}([01]\d)([0-3]\d)(\.0)?$": r"\1-\2-\3",
    rf"^(\d\d?)(\d\d){_YEAR}(\.0)?$": r"\1/\2/\3",
    rf"^(\d\d?)\.{_YEAR}$": r"\2-\1-1",
}


def read(texts: list[str] | pd.Series, as_digits: bool) -> tuple[np.ndarray, set[str]]:
    """Return the dates under each order, and the orders that read the most texts.

    Taken apart, the days and the times of day repeat, so each is read only once.
    """
    whole = pa.array(texts, pa.string())
    timeless = pc.replace_substring_regex(whole, _TIME, " ")
    codes, days = pd.factorize(timeless.to_pandas())
    for old, new in (_REWRITES | (_REWRITES_OF_NUMBERS if as_digits else {})).items():
        days = [re.sub(old, new, day.strip(), flags=re.IGNORECASE) for day in days]
    spelled = [_year_first(day, order) for day in days for order in ORDERS]
    dates = _parse(spelled, "mixed").reshape(-1, len(ORDERS))[codes]
    clocks, zones = pc.extract_regex(whole, _TIME).flatten()
    clock, east = _each(clocks, hours), _each(zones, _hours_east)
    in_utc = np.where((clock <= 24) & (abs(east) <= 14), clock - east, np.nan)
    dates += (in_utc * 3.6e9).round().astype("timedelta64[us]")[:, None]
    fits = pd.notna(dates).sum(axis=0)
    return dates, {*compress(ORDERS, fits == fits.max())} if np.ptp(fits) else set()


def plain(cells: pd.Series, orders: list[str]) -> np.ndarray:
    """Take stored dates as they are, and convert the texts that `orders` agree on."""
    if cells.dtype.name in ("object", "category"):
        return _parse(stored(cells, datetime.date), "ISO8601")
    if cells.dtype.kind == "M":
        return _parse(cells, "ISO8601")
    if len(cells) > _BATCH:
        starts = range(0, len(cells), _BATCH)
        return np.concatenate([plain(cells[i : i + _BATCH], orders) for i in starts])
    texts = as_strings(cells).fillna("")
    dates = _parse(texts.where(texts.str.fullmatch(ISO)), "ISO8601")
    left = np.isnat(dates) & ~have_unclear_zone(texts)
    readings = read(texts[left], as_digits=False)[0][:, np.isin(ORDERS, orders)]
    is_agreed = (readings == readings[:, :1]).all(axis=1)
    dates[np.flatnonzero(left)[is_agreed]] = readings[is_agreed, 0]
    return dates


def have_unclear_zone(texts: pd.Series) -> np.ndarray:
    is_named = texts.str.contains("(?::[0-9.]+|[0-9] ?[AaPp][. ]*[Mm][.]?) ?[A-Z]{3,5}")
    return (is_named & ~texts.str.contains(f"[^A-Z](?:{'|'.join(_ZONES)})")).to_numpy()


def _parse(cells: Any, form: str) -> np.ndarray:
    dates = pd.to_datetime(cells, format=form, utc=True, errors="coerce")
    return np.array(pd.DatetimeIndex(dates).tz_localize(None), "datetime64[us]")


def _each(texts: pa.Array, value: Callable[[str], float]) -> np.ndarray:
    """Work out each distinct text's `value` once; an absent text is 0."""
    codes, distinct = pd.factorize(texts.to_pandas())
    return np.array([*map(value, distinct.tolist()), 0.0])[codes]


def _hours_east(zone: str) -> float:
    if offset := re.search(r"([-+])(\d\d?):?(\d\d|)$", zone):
        return int(f"{offset[1]}1") * (int(offset[2]) + int(offset[3] or 0) / 60)
    return _ZONES.get(zone, 0)


def _start(year: str, unit: str, n: str) -> str:
    """Return the start of a year's half, quarter, month or ISO week."""
    if months := _MONTHS.get(unit.upper()):
        return f"{year}-{months * (int(n) - 1) + 1}"
    return str(_parse([f"{year} {n} 1"], "%G %V %u")[0])[:10]


def _full_year(year: str) -> str:
    full = _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100
    return str(full) if len(year) == 2 else year


def _year_first(text: str, order: str) -> str:
    """Spell a date so that no parser can swap its parts or guess its year, or ""."""
    if not (match := re.fullmatch(_THREE_PARTS, text)):
        return text if re.match(rf"(?i)(?=.*{_MONTH}).*(?<!\d){_YEAR}\b", text) else ""
    parts = match.groups()
    part = dict(zip("ymd" if len(parts[0]) == 4 else order, parts, strict=True))
    year, month, day = _full_year(part["y"]), int(part["m"]), int(part["d"])
    is_date = len(year) == 4 and 1 <= month <= 12 and 1 <= day <= 31
    return f"{year}-{month:02}-{day:02}" if is_date else ""
