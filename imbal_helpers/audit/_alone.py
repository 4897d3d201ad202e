"""How well one column predicts the outcome by itself."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from .._types import Booleans, Floats, Integers
from ..metrics import average_precision, precision_recall_steps
from ..workflow import find_terms

MAX_POSITIVES, MAX_NEGATIVES = 10_000, 30_000
BINS = 12  # per class


@dataclass(frozen=True)
class Sample:
    """Every row's label and group, and some `rows` weighted to stand for all."""

    y: Booleans
    groups: Integers | None
    rows: Integers
    weight: Floats
    half: Booleans

    @classmethod
    def draw(
        cls, y: Booleans, groups: Integers | None, rng: np.random.Generator
    ) -> Self:
        share = np.where(y, MAX_POSITIVES / y.sum(), MAX_NEGATIVES / np.sum(~y)).clip(
            max=1
        )
        rows = np.flatnonzero(rng.random(len(y)) < share)
        units = pd.factorize(rows if groups is None else groups[rows])[0]
        half = rng.random(units.max() + 1)[units] < 0.5
        return cls(y, groups, rows, 1 / share[rows], half)


def score_alone(column: pd.Series, sample: Sample) -> tuple[float, bool]:
    """Return a column's AP, and whether it is nearly perfect.

    A row's score is its bin's rate of positives in the other half of the rows.
    """
    y, weight = sample.y[sample.rows], sample.weight
    bins = _bins(column.iloc[sample.rows], y)
    size, score = bins.max() + 1, np.empty(len(y))
    for half in sample.half, ~sample.half:
        positives = np.bincount(bins[half], (weight * y)[half], size)
        rows = np.bincount(bins[half], weight[half], size)
        rates = (positives + 5 * np.average(y, weights=weight)) / (rows + 5)
        score[~half] = rates[bins[~half]]
    _, cut = precision_recall_steps(y, score, sample_weight=weight)
    recall, precision, false_rate = cut.recall, cut.precision, cut.false_positive_rate
    most = (recall >= 0.8) & (precision >= 0.9) & (false_rate <= 0.01)
    nearly_all = (recall >= 0.95) & (precision >= 0.25) & (false_rate <= 0.03)
    return average_precision(y, score, sample_weight=weight), bool(
        (most | nearly_all).any()
    )


def _bins(column: pd.Series, y: Booleans) -> Integers:
    if column.dtype == "category":
        return pd.factorize(column)[0] + 1
    if column.dtype.kind == "O":  # with or without its most telling word
        held, _ = find_terms(column, words=True)
        best = np.abs((y - y.mean()) @ held).argmax()
        return held[:, [best]].toarray().ravel()
    values = as_numbers(column)
    ranked = np.sort(values[y]), np.sort(values[~y])
    edges = np.unique(
        np.concatenate([part[:: len(part) // BINS + 1] for part in ranked])
    )
    # A value that is an edge gets a bin of its own, and so does a gap.
    return edges.searchsorted(values) + edges.searchsorted(values, "right")


def as_numbers(column: pd.Series) -> Floats:
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp("1970")).dt.total_seconds()
    return column.to_numpy(float, na_value=np.nan)
