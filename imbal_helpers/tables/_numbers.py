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
import pyarrow as pa
import pyarrow.compute as pc

from ._cells import as_strings, stored
from ._spelling import CONVENTIONS

MARKS, CLOCK_UNIT = CONVENTIONS["number"], "hours"
TOO_LONG = 16  # digits, for a float
_BARE = r"^ *-?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)? *$"
_PLAIN = re.compile(r"-?(?:\d+|\d*\.(?:\d{1,2}|\d{4,}))(?:e-?\d+)?")  # most cells
_NUMBER = re.compile(
    r"(?P<sign>[-+△▲]?) ?"
    r"(?P<currency>[$€£¥₹₩\\]|[A-Z]{1,2}\$|USD|EUR|GBP|JPY|CHF|kr\.?|Rs\.?|) ?"
    r"(?P<inner_sign>-?)(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?P<power>[eE][-+]?\d+|)"
    r"(?P<last_sign>-?) ?(?P<unit>(?:[^\W\d_]|[%°$€£¥])\D{0,11}[23]?|)"
)
_NO_CENTS = re.compile(r"(?<=\d[.,])--?(?!\d)")  # "12.-" is twelve, not minus twelve
_CLOCK = re.compile(
    r"(?i)(?:(-?\d+) days?[.,]? \+?)?(\d+)(?=[:時]| ?[AP]M)"
    r"(?:[:時]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)? ?(?:([AP])\.? ?M?\.?)?"
)
# Groups of three digits, or of two and then three as in India.
_GROUPED = r"(?:\d*|[1-9]\d{0,2}(?:[T'’ ]\d{2,3})*[T'’ ]\d{3})(?:[D]\d*)?"
_WITH_MARK = {
    mark: re.compile(_GROUPED.replace("D", mark).replace("T", thousands))
    for mark, thousands in (".,", ",.")
}


def read(texts: list[str], unit: str) -> tuple[np.ndarray, set[str]]:
    """Return the values under each mark, and each mark that alone reads some text."""
    found = map(_read_number, texts)
    values = np.array([both if u in ("", unit) else (nan, nan) for *both, u in found])
    fits = np.isfinite(values := values.reshape(-1, len(MARKS)))
    shown = fits[fits.sum(axis=1) == 1].any(axis=0)
    return np.where(fits, values, nan), {*compress(MARKS, shown)}


def plain(cells: pd.Series, marks: list[str]) -> np.ndarray:
    """Take stored numbers as they are, and convert bare ones in bulk."""
    if cells.dtype.name in ("object", "category"):
        cells = stored(cells, Real | Decimal)
    elif cells.dtype.kind not in "iuf":
        chunks = pa.chunked_array(as_strings(cells)).chunks
        return np.concatenate([_bare_numbers(chunk, marks) for chunk in chunks])
    return cells.to_numpy(float, na_value=nan).copy()


def usual_unit(texts: list[str]) -> str:
    return mode([unit for *_, unit in map(_read_number, texts)] or [""])


def key_length(texts: list[str]) -> int:
    """Return how many digits nine in ten `texts` have, if they may be keys, or 0."""
    lengths = [min(len(text), TOO_LONG) if text.isdigit() else 0 for text in texts]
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


def _bare_numbers(texts: pa.Array, marks: list[str]) -> np.ndarray:
    *layout, data = texts.buffers()
    if marks != ["."] and data:  # swap the marks or, if either is possible, spoil both
        swap = bytes.maketrans(b".,", b",." if marks == [","] else b"??")
        parts = [*layout, pa.py_buffer(data.to_pybytes().translate(swap))]
        texts = pa.Array.from_buffers(texts.type, len(texts), parts, -1, texts.offset)
    with suppress(pa.ArrowInvalid):
        return np.asarray(texts.cast(pa.float64()))
    texts = pc.if_else(pc.match_substring_regex(texts, _BARE), texts, None)
    ungrouped = pc.replace_substring(pc.ascii_trim(texts, " "), ",", "")
    return np.asarray(ungrouped.cast(pa.float64()))


def _read_number(text: str) -> tuple[float, float, str]:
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
    point, comma = (_value(parts["digits"], parts["power"], mark) for mark in MARKS)
    return point / scale, comma / scale, (parts["currency"] + parts["unit"]).casefold()


def _value(digits: str, power: str, mark: str) -> float:
    # Nobody groups thousands before an exponent.
    is_grouped = mark not in digits and not digits.isdigit()
    if not _WITH_MARK[mark].fullmatch(digits) or power and is_grouped:
        return nan
    return float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + power)
