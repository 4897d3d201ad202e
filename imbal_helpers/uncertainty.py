"""Intervals: how far a measured score may lie from the true one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from ._checks import check_between, check_non_negative
from ._types import Numbers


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
