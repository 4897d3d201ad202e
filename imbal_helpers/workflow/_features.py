"""Turn columns of every kind into numbers, by rules that can be saved as plain data."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import logit, ndtr, ndtri
from sklearn.base import BaseEstimator, TransformerMixin

from .._messages import InputError, name_key, quote
from .._types import Floats
from ._settings import first_place

LEVELS = ndtr(np.linspace(-5.5, 5.5, 45))  # the quantiles at which a curve may bend
MAX_TERMS = 60  # per column
# Room for the 0/1 terms of all columns together: time and memory.
MAX_NEW_COLUMNS, MAX_NEW_CELLS = 400, 10_000_000
MIN_ROWS = 5  # a rarer value teaches nothing, and might name a person
YES_AND_NO = {"true", "yes", "1"}, {"false", "no", "0"}  # as programs export them
WORD = re.compile(r"[ぁ-鿿]|[^\Wぁ-鿿]+")  # in Japanese and Chinese, each character

Columns = dict[Any, Any]  # each is an array of numbers, or else a pandas Series


@dataclass(frozen=True)
class Curve:
    """Gives two numbers: a `part` of the column read off a curve, and 1 for a gap.

    The curve joins the points (`knots`, `heights`), and is flat beyond them. A gap
    has the height `fill`, or is refused if there is none. The second number exists only
    with `marks_gaps`. The part "age" runs from the column's date to the one in `until`.
    """

    column: str
    part: str
    knots: list[float]
    heights: list[float]
    fill: float | None
    marks_gaps: bool
    until: str | None = None

    @property
    def width(self) -> int:
        return 1 + self.marks_gaps

    def encode(self, columns: Columns, out: np.ndarray) -> None:
        values = _part(columns, self.column, self.part, self.until)
        gaps = np.isnan(values)
        out[:, 0] = np.interp(values, self.knots, self.heights)
        out[gaps, 0] = np.nan if self.fill is None else self.fill
        if self.marks_gaps:
            out[:, 1] = gaps


@dataclass(frozen=True)
class Terms:
    """Gives a 0/1 for each of `terms`: whole values, or with `words` single words."""

    column: str
    words: bool
    terms: list[str]

    @property
    def width(self) -> int:
        return len(self.terms)

    def encode(self, columns: Columns, out: np.ndarray) -> None:
        out[:] = find_terms(columns[self.column], self.words, self.terms)[0].toarray()


Encoding = Curve | Terms


class Preprocessor(TransformerMixin, BaseEstimator):
    """Learns `encodings_` for the columns of a table: see `make_preprocessor`."""

    def __init__(
        self,
        time: str | None = None,
        score: str | None = None,
        part: str = "value",
        withheld: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.time, self.score, self.part, self.withheld = time, score, part, withheld

    def fit(
        self,
        X: pd.DataFrame,
        y: ArrayLike | None = None,
        sample_weight: Floats | None = None,
    ) -> Self:
        weight = np.ones(len(X)) if sample_weight is None else sample_weight
        n_wordy = sum(dtype.kind == "O" for dtype in X.dtypes)
        room = min(MAX_NEW_COLUMNS, MAX_NEW_CELLS // (len(X) + 1)) // max(n_wordy, 1)
        self.encodings_: list[Encoding] = []
        columns = _split_columns(X)
        is_dated = self.time in columns and columns[self.time].dtype.kind == "M"
        for name, cells in columns.items():
            if cells.dtype.kind == "O":
                n_terms = min(max(room, 4), MAX_TERMS)
                self.encodings_.append(_learn_terms(name, cells, y, n_terms))
            elif cells.dtype.kind == "M":
                parts: dict[str, str | None] = {"weekday": None, "hour": None}
                if name != self.time:
                    parts |= {"days": None} | ({"age": self.time} if is_dated else {})
                self.encodings_ += [
                    _learn_curve(columns, name, weight, part, until)
                    for part, until in parts.items()
                    if (name, part) not in self.withheld
                ]
            elif name == self.score:
                self.encodings_.append(_learn_score(columns, name, weight, self.part))
            else:
                self.encodings_.append(_learn_curve(columns, name, weight))
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return encode(self.encodings_, X)


def make_preprocessor(
    X: pd.DataFrame,
    *,
    time: str | None = None,
    score: str | None = None,
    withheld: Sequence[tuple[str, str]] = (),
) -> Any:
    """Return an unfitted transformer that turns columns like those of `X` to numbers.

    A number becomes the normal score of its rank, so that no skew or outlier can
    dominate. A gap becomes the median, and a 0/1 column says so. A date gives its
    weekday and its hour. Unless it is the `time`, it also gives its "days" since 1970
    and its "age" at that time, less the pairs of column and part that are `withheld`.
    A ``category`` gives a 0/1 column for each of its most telling values, and other
    text for each such word. Probabilities in the column `score` become log-odds.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.workflow import make_preprocessor
    >>> X = pd.DataFrame({"age": [20, None, 40], "city": pd.Categorical([*"aba"])})
    >>> make_preprocessor(X).fit_transform(X).shape
    (3, 4)
    """
    is_probability = score is not None and X[score].between(0, 1).all()
    return Preprocessor(
        time, score, "log-odds" if is_probability else "value", withheld
    )


def columns_read_by(encodings: Sequence[Encoding]) -> list[str]:
    origins = [e.until for e in encodings if isinstance(e, Curve) and e.until]
    return list(dict.fromkeys([each.column for each in encodings] + origins))


def encode(encodings: Sequence[Encoding], rows: pd.DataFrame) -> np.ndarray:
    ends = np.cumsum([encoding.width for encoding in encodings])
    X = np.empty((len(rows), ends[-1]), np.float32, order="F")
    columns = _split_columns(rows[columns_read_by(encodings)])
    for encoding, end in zip(encodings, ends, strict=True):
        encoding.encode(columns, X[:, end - encoding.width : end])
    if np.isnan(X[:, :1]).any():  # a score is the only column, and has no `fill`
        wrong, name = pd.Series(np.isnan(X[:, 0]), rows.index), encodings[0].column
        raise InputError(
            f"The score in {quote([name])} must be a number, and a probability if it "
            f"was one, but is {rows[name][wrong].iloc[0]} on {first_place(wrong)}."
        )
    return X


def _split_columns(rows: pd.DataFrame) -> Columns:
    """Numbers come out as arrays, all at once: pandas is slow to hand out many."""
    names = [name for name, dtype in rows.dtypes.items() if dtype.kind in "biuf"]
    numbers = dict(
        zip(names, rows[names].to_numpy(float, na_value=np.nan).T, strict=True)
    )
    return {name: numbers[name] if name in numbers else rows[name] for name in rows}


def find_terms(
    column: pd.Series, words: bool, terms: Sequence[str] | None = None
) -> tuple[csr_array, list[str]]:
    """Return which rows hold which values, or `words`, and those `terms`.

    Letter case makes no difference, "yes" can stand for "true", and a gap is "".

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.workflow import find_terms
    >>> held, terms = find_terms(pd.Series(["Paid late", "paid"]), words=True)
    >>> terms, held.toarray().tolist()
    (['', 'late', 'paid'], [[0, 1, 1], [0, 0, 1]])
    """
    codes, values = pd.factorize(column)
    held = [_terms_of(value, words) for value in [*values.tolist(), ""]]  # -1 is a gap
    terms = sorted(set().union(*held)) if terms is None else terms
    number = {term: k for k, term in enumerate(terms)}
    for spellings in () if words else YES_AND_NO:
        if len(known := spellings.intersection(number)) == 1:
            number |= dict.fromkeys(spellings, number[known.pop()])
    found = [[number[term] for term in some if term in number] for some in held]
    starts = np.cumsum([0, *map(len, found)])
    columns = np.array([k for some in found for k in some], np.int32)
    shape = len(held), len(terms)
    by_value = csr_array((np.ones(len(columns), np.int32), columns, starts), shape)
    return by_value[codes], list(terms)


@lru_cache(2**17, typed=True)  # every fold meets the same texts
def _terms_of(value: object, words: bool) -> tuple[str, ...]:
    text = name_key(value)
    return (
        tuple(set(map(sys.intern, WORD.findall(text)))) if words and text else (text,)
    )


def _part(columns: Columns, name: str, part: str, until: str | None = None) -> Floats:
    cells = columns[name]
    match part:
        case "weekday":
            cells = cells.dt.day_of_week
        case "hour":
            cells = cells.dt.hour
        case "days":
            cells = (cells - pd.Timestamp("1970")).dt.days
        case "age":
            cells = (columns[until] - cells) / pd.Timedelta(days=1)
        case "log-odds":
            cells = logit(cells)
    return np.asarray(cells, float)


def _learn_curve(
    columns: Columns,
    name: str,
    weight: Floats,
    part: str = "value",
    until: str | None = None,
) -> Curve:
    values = _part(columns, name, part, until)
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]
    known, has_gaps = values[order], len(order) < len(values)
    if len(known) == 0:
        return Curve(name, part, [0.0], [0.0], 0.0, has_gaps, until)
    share_below = np.append(0, weight[order].cumsum()) / weight[order].sum()
    above = share_below.searchsorted(LEVELS).clip(1, len(known) - 1)
    # Halfway between two rows, so that no knot is a value of one row alone.
    knots = np.unique(known[above - 1] / 2 + known[above] / 2)
    first, last = known.searchsorted(knots), known.searchsorted(knots, "right")
    heights = ndtri((share_below[first] + share_below[last]) / 2).round(4)
    fill = float(np.interp(known[above[len(LEVELS) // 2]], knots, heights))
    return Curve(name, part, knots.tolist(), heights.tolist(), fill, has_gaps, until)


def _learn_score(columns: Columns, name: str, weight: Floats, part: str) -> Curve:
    if part == "value":
        return replace(_learn_curve(columns, name, weight), fill=None)
    # Exact zeros and ones go one step beyond the most extreme of the other values.
    log_odds = _part(columns, name, "log-odds")
    inner = log_odds[np.isfinite(log_odds)]
    ends = [np.floor(inner.min(initial=0) - 1), np.ceil(inner.max(initial=0) + 1)]
    knots = [float(end) for end in ends]
    return Curve(name, "log-odds", knots, knots, None, False)


def _learn_terms(
    name: str, column: pd.Series, y: ArrayLike | None, n_terms: int
) -> Terms:
    words = column.dtype != "category"
    held, terms = find_terms(column, words)
    rows = held.sum(axis=0)
    telling = rows  # with no labels, the commonest
    if y is not None:
        y = np.asarray(y)
        telling = (y @ held - y.mean() * rows) ** 2 / (rows + 20)
    common = np.flatnonzero(rows >= min(MIN_ROWS, 1 + len(column) // 100))
    best = common[np.argsort(-telling[common], kind="stable")[:n_terms]]
    return Terms(name, words, [terms[k] for k in np.sort(best)])
