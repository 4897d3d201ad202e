"""Intervals: how far a measured score may lie from the true one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from ._checks import (
    check_between,
    check_class_sizes,
    check_count,
    check_non_negative,
    check_ranking,
    check_same_length,
)
from ._types import Numbers, Seed
from .metrics import average_precision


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
    """Return AP with an interval for its value in the population.

    Examples
    --------
    >>> round(average_precision_interval([1, 0, 1, 0], [4, 3, 2, 1]).estimate, 2)
    0.83
    """
    y, score, _ = check_ranking(y_true, y_score)
    ap, n = average_precision(y, score), y.sum()
    return rate_interval(ap * n, n, confidence=confidence)._replace(estimate=ap)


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

    Examples
    --------
    >>> average_precision_difference([1, 0, 1, 0], [4, 3, 2, 1], [8, 6, 4, 2])
    Interval(estimate=0.0, low=0.0, high=0.0)
    """
    y, a, _ = check_ranking(y_true, score_a, name="score_a")
    y, b, _ = check_ranking(y_true, score_b, name="score_b")
    check_class_sizes(y, 2, "an interval")
    check_count(n_resamples, "n_resamples", 2)
    check_between(confidence, "confidence", 0, 1)
    rng, n = np.random.default_rng(rng), int(y.sum())
    levels = [n - np.sort(s[y]).searchsorted(s, "right") for s in (a, b)]
    shape = 2, n + 1, n + 1
    keys, sizes = np.unique(
        np.ravel_multi_index((y, *levels), shape), return_counts=True
    )
    label, *levels = np.unravel_index(keys, shape)
    cells = np.arange(len(keys))
    tallies = [
        csr_array(
            (np.ones(len(keys)), (label * (n + 1) + level, cells)),
            (2 * n + 2, len(keys)),
        )
        for level in levels
    ]
    gaps = []
    for batch in np.array_split(np.arange(n_resamples), -(-n_resamples // 50)):
        draws = np.hstack(
            [
                rng.multinomial(m.sum(), m / m.sum(), len(batch))
                for m in (sizes[label == 0], sizes[label == 1])
            ]
        ).T.astype(float, order="C")
        aps = []
        for tally in tallies:
            counts = (tally @ draws).reshape(2, n + 1, -1)
            fp, tp = counts.cumsum(axis=1)
            aps.append((counts[1] * tp / np.maximum(tp + fp, 1)).sum(axis=0) / n)
        gaps.extend(aps[0] - aps[1])
    gap = average_precision(y, a) - average_precision(y, b)
    reach = float(stdtrit(n - 1, (1 + confidence) / 2) * np.std(gaps, ddof=1))
    return Interval(gap, gap - reach, gap + reach)


def bootstrap_interval(
    statistic: Callable[..., float],
    *arrays: ArrayLike,
    groups: ArrayLike | None = None,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    rng: Seed = None,
) -> Interval:
    """Return `statistic(*arrays)` with its percentile bootstrap interval.

    Examples
    --------
    >>> bootstrap_interval(np.mean, [1, 2, 3, 4], rng=0).estimate
    2.5
    """
    columns = [np.asarray(array) for array in arrays]
    check_same_length(**{f"array {i}": c for i, c in enumerate(columns)})
    rng, n = np.random.default_rng(rng), len(columns[0])
    group = (
        np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    )
    m = group.max() + 1
    values = []
    for _ in range(n_resamples):
        rows = rng.integers(m, size=m)
        if groups is not None:
            rows = np.repeat(np.arange(n), np.bincount(rows, minlength=m)[group])
        values.append(statistic(*(c[rows] for c in columns)))
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(statistic(*columns)), float(low), float(high))
