"""Read numbers with either decimal mark, thousands separators, signs and units."""

import re
from contextlib import suppress
from decimal import Decimal
from itertools import compress
from math import nan
from numbers import Real
from statistics import mode

import numpy as np
import pandas as pd

from ._cells import stored

CLOCK_UNIT = "hours"
TOO_LONG = 16  # digits, for a float
_PLAIN = re.compile(r"-?(?:\d+|\d*\.(?:\d{1,2}|\d{4,}))")  # most cells
_NUMBER = re.compile(
    r"(?P<sign>[-+△▲]?) ?"
    r"(?P<currency>[$€£¥₹₩\\]|[A-Z]{1,2}\$|USD|EUR|GBP|JPY|CHF|kr\.?|Rs\.?|) ?"
    r"(?P<inner_sign>-?)(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r"(?P<last_sign>-?) ?(?P<unit>(?:[^\W\d_]|[%°$€£¥])\D{0,11}[23]?|)"
)
_NO_CENTS = re.compile(r"(?<=\d[.,])--?(?!\d)")  # "12.-" is twelve, not minus twelve
_CLOCK = re.compile(
    r"(?i)(?:(-?\d+) days?[.,]? \+?)?(\d+)(?=[:時]| ?[AP]M)"
    r"(?:[:時]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)? ?(?:([AP])\.? ?M?\.?)?"
)
# M is the decimal mark and T parts the thousands, or groups of two as in India.
_BARE = "-?([0-9]+M?|[0-9]*M[0-9]+)([eE][-+]?[0-9]+)?"
_GROUPED = "-?[1-9][0-9]{0,2}(T[0-9]{2,3})*T[0-9]{3}(M[0-9]*)?"
_THOUSANDS = {".": "[,'’ ]", ",": "[.'’ ]"}
_WITH_MARK = {
    mark: f"{_BARE}|{_GROUPED}".replace("M", f"[{mark}]").replace("T", thousands)
    for mark, thousands in _THOUSANDS.items()
}


def read(texts: list[str], unit: str) -> tuple[np.ndarray, set[str]]:
    """Return the values under each mark, and each mark that alone reads some text."""
    fits = np.isfinite(values := np.fromiter((_in(unit, t) for t in texts), (float, 2)))
    shown = fits[fits.sum(axis=1) == 1].any(axis=0)
    return np.where(fits, values, nan), {*compress(".,", shown)}


def plain(cells: pd.Series, marks: list[str], unit: str) -> np.ndarray:
    """Take stored numbers as they are, and convert bare ones in bulk."""
    if cells.dtype.name in ("object", "category"):
        cells = stored(cells, Real | Decimal)
    elif cells.dtype.kind not in "iuf":
        cells = _read_bare(cells.astype("str"), marks)
        cells = cells.mask(cells.abs() > 1) if unit == "%" else cells
    return cells.to_numpy(float, na_value=nan).copy()


def usual_unit(texts: list[str]) -> str:
    return mode([unit for *_, unit in map(_parse, texts)] or [""])


def are_bare(texts: list[str], marks: str) -> bool:
    """Say if the `texts` have no unit and no thousands separator."""
    return all(map(re.compile(_BARE.replace("M", f"[{marks}]")).fullmatch, texts))


def key_length(texts: list[str]) -> int:
    """Return how many digits the `texts` have, if they may be keys, or else 0."""
    lengths = [len(text) for text in texts if text.isdigit()]
    if len(lengths) <= 0.9 * len(texts):
        return 0
    if sum(length >= TOO_LONG for length in lengths) > 0.1 * len(texts):
        return TOO_LONG
    usual = mode(lengths)
    return usual if usual > 2 and lengths.count(usual) > 0.9 * len(texts) else 0


def hours(text: str) -> float:
    """Read a time of day or a duration."""
    if not (clock := _CLOCK.fullmatch(text.replace(",", "."))):
        return nan
    days, hour, minutes, seconds = map(float, clock.groups("0")[:4])
    if clock[5]:
        hour = hour % 12 + 12 * (clock[5] in "Pp")
    return 24 * days + hour + minutes / 60 + seconds / 3600


def _in(unit: str, text: str) -> tuple[float, float]:
    """The `unit` may be left out, but beside percentages 7 could be 7% or 700%."""
    point, comma, written = _parse(text)
    is_implied = not written and (unit != "%" or np.fmin(abs(point), abs(comma)) <= 1)
    return (point, comma) if written == unit or is_implied else (nan, nan)


def _parse(text: str) -> tuple[float, float, str]:
    """Return the value with a decimal point, with a decimal comma, and the unit."""
    if _PLAIN.fullmatch(text):
        return float(text), nan if "." in text else float(text), ""
    if _CLOCK.fullmatch(text):
        return hours(text), hours(text), CLOCK_UNIT
    text = text.replace("−", "-").replace("–", "-").removeprefix("'")
    text = re.sub(r"^\((.*)\)$", r"-\1", _NO_CENTS.sub("00", text))
    if not (parts := _NUMBER.fullmatch(text)):
        return nan, nan, ""
    signs = parts["sign"].strip("+") + parts["inner_sign"] + parts["last_sign"]
    scale = (-1 if signs else 1) * (100 if parts["unit"] == "%" else 1)
    point, comma = (_value(parts["digits"], mark) / scale for mark in ".,")
    return point, comma, (parts["currency"] + parts["unit"]).casefold()


def _read_bare(texts: pd.Series, marks: list[str]) -> pd.Series:
    if marks == [","]:
        texts = texts.str.replace(".", "'").str.replace(",", ".")
    elif marks != ["."]:  # while either is possible, only whole numbers are plain
        texts = texts.mask(texts.str.contains("[.,]"))
    with suppress(ValueError):  # the usual case, and four times as fast
        return texts.mask(texts == "").astype("float64[pyarrow]")
    bare = texts.where(texts.str.fullmatch(_WITH_MARK["."]))
    return bare.str.replace(_THOUSANDS["."], "", regex=True).astype("float64[pyarrow]")


def _value(digits: str, mark: str) -> float:
    if not re.fullmatch(_WITH_MARK[mark], digits):
        return nan
    return float(re.sub(_THOUSANDS[mark], "", digits).replace(",", "."))
