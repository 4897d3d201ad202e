"""Intervals: how far a measured score may lie from the true one.

They measure the luck of the rows that were scored. The model is taken as fixed.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array
from scipy.special import ndtri, pdtr

from ._checks import (
    check_between,
    check_class_sizes,
    check_count,
    check_non_negative,
    check_present,
    check_ranking,
    check_same_length,
    check_vector,
)
from ._sweep import rank_classes
from ._types import Booleans, Floats, Integers, Numbers, Seed
from .metrics import average_precision

_BATCH_SIZE = 2**20  # rows times resamples held at once


class Interval(NamedTuple):
    """An `estimate`, with the `low` and `high` ends of its confidence interval.

    Examples
    --------
    >>> estimate, low, high = rate_interval(30, 40)
    >>> low < estimate < high
    True
    """

    estimate: Numbers
    low: Numbers
    high: Numbers


# Intervals from a formula


def rate_interval(
    successes: ArrayLike, trials: ArrayLike, *, confidence: float = 0.95
) -> Interval:
    """Return Wilson's interval for a rate, such as recall or precision.

    Examples
    --------
    >>> [round(value, 2) for value in rate_interval(30, 40)]
    [0.75, 0.6, 0.86]
    """
    k = check_non_negative(successes, "successes")
    n = check_non_negative(trials, "trials")
    check_between(confidence, "confidence", 0, 1)
    if np.any(k > n) or np.any(n == 0):
        raise ValueError("trials must be above zero, and no fewer than successes.")
    z = ndtri((1 + confidence) / 2)
    middle = (k + z**2 / 2) / (n + z**2)
    reach = z * np.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    ends = k / n, np.clip(middle - reach, 0, k / n), np.clip(middle + reach, k / n, 1)
    return Interval(*(end if end.ndim else float(end) for end in ends))


def average_precision_interval(
    y_true: ArrayLike, y_score: ArrayLike, *, confidence: float = 0.95
) -> Interval:
    """Return average precision, with an interval for its value in the population.

    This is the jackknife's interval, stretched where need be to allow for a few rows
    at the top of the ranking that the sample may have missed. Rows must be
    independent; otherwise see `bootstrap_interval`.

    Examples
    --------
    Ten positives in perfect order do not prove a perfect model.

    >>> interval = average_precision_interval([0] * 90 + [1] * 10, range(100))
    >>> [round(value, 2) for value in interval]
    [1.0, 0.6, 1.0]
    """
    y, score, _ = check_ranking(y_true, y_score)
    check_class_sizes(y, 2, "an interval for average precision")
    check_between(confidence, "confidence", 0, 1)
    ap, levels = average_precision(y, score), _Levels.of(y, score)

    # As the angle whose squared sine it is, AP varies more evenly near 0 and 1.
    variance = levels.jackknife_variance(ap) / (4 * ap * (1 - ap)) if ap < 1 else 0
    reach = ndtri((1 + confidence) / 2) * np.sqrt(variance)
    angles = np.arcsin(np.sqrt(ap)) + np.array([-reach, reach])
    low, high = np.sin(angles.clip(0, np.pi / 2)) ** 2

    unseen = -np.log1p(-confidence)  # the rule of three, at 95%
    low = min(low, levels.ap_with_top_rows(negatives=unseen))
    high = max(high, levels.ap_with_top_rows(positives=unseen))
    return Interval(ap, float(low), min(float(high), 1.0))


class _Levels(NamedTuple):
    """The counts at or above each distinct score of a positive, lowest score first."""

    tp: Integers
    fp: Integers

    @classmethod
    def of(cls, y: Booleans, score: Floats) -> "_Levels":
        positives, negatives = rank_classes(y, score, None)
        thresholds, tp = positives.levels()
        return cls(tp, negatives.at_or_above(thresholds))

    def ap_with_top_rows(self, *, positives: float = 0, negatives: float = 0) -> float:
        """Return AP after adding rows of one class that outscore all the others."""
        tp, fp = self.tp + positives, self.fp + negatives
        at_level = -np.diff(self.tp, append=0)
        return (positives + (at_level * (tp / (tp + fp))).sum()) / tp[0]

    def jackknife_variance(self, ap: float) -> float:
        """Sum the squared changes in AP from leaving out each row, without a loop."""
        tp, fp = self
        n, (positives, negatives) = tp[0], -np.diff(self, append=0)
        precision, other_alerts = tp / (tp + fp), np.maximum(tp + fp - 1, 1)
        # A row counts in the precision of every positive at or below it.
        reduced = (tp - 1) / other_alerts
        lost = np.cumsum(positives * (precision - reduced)) + reduced
        gained = np.cumsum(positives * precision / other_alerts)
        return positives @ ((ap - lost) / (n - 1)) ** 2 + negatives @ (gained / n) ** 2


# The bootstrap of any statistic


def bootstrap_interval(
    statistic: Callable[..., float],
    *arrays: ArrayLike,
    groups: ArrayLike | None = None,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    rng: Seed = None,
) -> Interval:
    """Return ``statistic(*arrays)``, with its percentile bootstrap interval.

    The statistic receives NumPy arrays, whose rows are redrawn together. Rows that
    share a value in `groups` are drawn as one. With fewer than about 30 positives,
    or groups that hold one, the interval tends to be too short.

    The statistic is undefined on a resample if it raises `ValueError` or is not
    finite, as when no positive was drawn. Such a resample counts as lying beyond
    both ends. If there are too many for the tails to hold, the call is refused.

    Examples
    --------
    >>> caught, customer = [1, 1, 0, 0] * 25, np.arange(100) // 2
    >>> interval = bootstrap_interval(np.mean, caught, groups=customer, rng=0)
    >>> [round(value, 1) for value in interval]
    [0.5, 0.4, 0.6]
    """
    columns = _check_columns(arrays, groups)
    check_count(n_resamples, "n_resamples", minimum=2)
    check_between(confidence, "confidence", 0, 1)
    estimate = statistic(*columns)
    if np.ndim(estimate) or not np.isfinite(estimate):
        raise ValueError(f"statistic must return one finite number; got {estimate}.")

    values = np.full(n_resamples, np.nan)
    resamples = _redraw_rows(len(columns[0]), groups, np.random.default_rng(rng))
    for i, rows in zip(range(n_resamples), resamples, strict=False):
        with suppress(ValueError):
            values[i] = statistic(*(column.take(rows, axis=0) for column in columns))
    return Interval(float(estimate), *_percentiles(values, confidence))


def _check_columns(
    arrays: tuple[ArrayLike, ...], groups: ArrayLike | None
) -> list[NDArray[np.generic]]:
    columns = [np.asarray(array) for array in arrays]
    if not columns or any(column.ndim == 0 or len(column) < 2 for column in columns):
        raise ValueError("Pass the statistic's arrays after it, with two rows or more.")
    named = {f"array {i}": column for i, column in enumerate(columns, 1)}
    if groups is not None:
        named["groups"] = check_vector(groups, "groups")
        check_present(named["groups"], "groups")
        if len(pd.unique(named["groups"])) < 2:
            raise ValueError("groups holds only one group. At least two are needed.")
    check_same_length(**named)
    return columns


def _redraw_rows(
    n_rows: int, groups: ArrayLike | None, rng: np.random.Generator
) -> Iterator[Integers]:
    """Yield the rows of one resample after another."""
    while groups is None:
        yield rng.integers(n_rows, size=n_rows)
    group, names = pd.factorize(np.asarray(groups))
    rows, n_groups = np.arange(n_rows), len(names)
    while True:
        copies = np.bincount(rng.integers(n_groups, size=n_groups), minlength=n_groups)
        yield rows.repeat(copies[group])


def _percentiles(values: Floats, confidence: float) -> tuple[float, float]:
    """Return the ends of the middle values; an undefined one may lie on either side."""
    tail, defined = (1 - confidence) / 2, np.isfinite(values)
    if (n_undefined := np.count_nonzero(~defined)) > tail * (len(values) - 1):
        raise ValueError(
            f"statistic is undefined on {n_undefined} of {len(values)} resamples, too "
            f"many for confidence={confidence}. Collect more positives or more groups."
        )
    low = np.quantile(np.where(defined, values, values[defined].min()), tail)
    high = np.quantile(np.where(defined, values, values[defined].max()), 1 - tail)
    return float(low), float(high)


# The bootstrap of a difference in average precision


def average_precision_difference(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    *,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    rng: Seed = None,
) -> Interval:
    """Return the AP of `score_a` minus that of `score_b`, with a paired interval.

    Both are scored on the same bootstrap resamples, so the luck that they share
    cancels. If the interval holds zero, these rows cannot tell which is better.
    Scores that rank these rows alike give zero at both ends, although they may
    differ on others. Rows must be independent; their order does not matter.

    Examples
    --------
    >>> from imbal_helpers import make_gaussians
    >>> X, y, p_true = make_gaussians(10_000, rng=0)
    >>> average_precision_difference(y, p_true, X[:, 0], rng=0).low > 0
    True
    """
    y, a, _ = check_ranking(y_true, score_a, name="score_a")
    y, b, _ = check_ranking(y_true, score_b, name="score_b")
    check_count(n_resamples, "n_resamples", minimum=2)
    check_between(confidence, "confidence", 0, 1)
    tally_a, tally_b = _tallies(y, a, b)
    gaps = [
        _resampled_ap(tally_a @ copies) - _resampled_ap(tally_b @ copies)
        for copies in _draw_copies(tally_a.shape[1], n_resamples, rng)
    ]
    gap = average_precision(y, a) - average_precision(y, b)
    return Interval(gap, *_percentiles(np.concatenate(gaps), confidence))


def _tallies(y: Booleans, *scores: Floats) -> list[csc_array]:
    """Return, for each score, a matrix that adds up rows by class and level.

    A row's level is the number of positives that outscore it. AP needs nothing
    else, so no resample has to be sorted.
    """
    n_levels = np.count_nonzero(y) + 1
    levels = np.array([rank_classes(y, s, None)[0].above(s) for s in scores])
    matters = levels.min(axis=0) < n_levels - 1  # not below every positive
    bins = (levels + n_levels * y)[:, matters]
    bins = bins[:, np.lexsort(bins)]  # the same draws, whatever order the rows came in
    ones, columns = np.ones(bins.shape[1], np.float32), np.arange(bins.shape[1])
    return [csc_array((ones, (b, columns)), (2 * n_levels, len(b))) for b in bins]


def _draw_copies(n_rows: int, n_resamples: int, rng: Seed) -> Iterator[Numbers]:
    """Yield, in batches, how often each row appears in each resample.

    Drawing with replacement gives a row about a Poisson(1) number of copies. Looking
    those up in a table is many times faster than drawing them one by one.
    """
    rng, shares = np.random.default_rng(rng), np.round(pdtr(range(9), 1) * 2**16)
    table = np.arange(9, dtype=np.float32).repeat(
        np.diff(shares, prepend=0).astype(int)
    )
    step = max(1, _BATCH_SIZE // n_rows)
    for done in range(0, n_resamples, step):
        shape = n_rows, min(step, n_resamples - done)
        yield table.take(rng.integers(2**16, size=shape, dtype=np.uint16))


def _resampled_ap(counts: Numbers) -> Floats:
    """Return the AP of each column of tallied counts, or zero if it has no positive."""
    negatives, positives = np.split(counts.astype(np.float64), 2)
    tp, alerts = positives.cumsum(axis=0), (positives + negatives).cumsum(axis=0)
    return (positives * tp / alerts.clip(1)).sum(axis=0) / tp[-1].clip(1)
