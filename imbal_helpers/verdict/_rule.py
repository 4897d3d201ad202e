"""Flag the rows where an alert pays, and under a budget those where it pays most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._checks import check_between, check_costs, check_labels, check_probabilities
from .._types import Booleans, Floats, Numbers
from ..metrics import Confusion
from ..thresholds import best_threshold
from ..uncertainty import rate_interval


@dataclass(frozen=True)
class Rule:
    """Flag a row when an alert is expected to save at least `min_gain`.

    At zero this is the cost threshold. A budget raises it.

    Examples
    --------
    >>> Rule().flag([0.05, 0.2], fn_cost=9, fp_cost=1)
    array([False,  True])
    >>> Rule(min_gain=2).threshold(fn_cost=9, fp_cost=1)
    0.3
    """

    min_gain: float = 0.0

    def flag(
        self, y_prob: ArrayLike, fn_cost: ArrayLike, fp_cost: ArrayLike
    ) -> Booleans:
        """Decide for each row; each cost is a number or one per row."""
        return _expected_gain(y_prob, fn_cost, fp_cost) >= self.min_gain

    def threshold(self, fn_cost: Numbers, fp_cost: Numbers) -> Numbers:
        """Return the probability from which a row with these costs is flagged."""
        return (fp_cost + self.min_gain) / (fp_cost + fn_cost)


def choose_rule(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    fn_cost: ArrayLike,
    fp_cost: ArrayLike,
    *,
    max_alert_rate: float | None = None,
    live_rate: float | None = None,
) -> Rule:
    """Return the cost threshold, raised if validation rows show it breaks the budget.

    It aims at the low end of a 95% interval round the budget, so that chance alone
    seldom takes new rows over it. Labels serve only to weight rows to `live_rate`.

    Examples
    --------
    >>> p = np.linspace(0, 1, 1001)
    >>> rule = choose_rule(p > 0.5, p, 9, 1, max_alert_rate=0.2)
    >>> round(rule.threshold(9, 1), 2)
    0.82
    """
    if max_alert_rate is None:
        return Rule()
    check_between(max_alert_rate, "max_alert_rate", 0, 1, "(]")
    gain, weight = (
        _expected_gain(y_prob, fn_cost, fp_cost),
        live_weights(y_true, live_rate),
    )
    n = len(weight)
    allowed = n * rate_interval(max_alert_rate * n, n).low
    if weight[gain >= 0].sum() <= allowed:
        return Rule()

    def alerts_within_budget(counts: Confusion) -> Numbers:
        alerts = counts.tp + counts.fp
        return np.where(alerts <= allowed, alerts, np.nan)

    return Rule(
        best_threshold(y_true, gain, alerts_within_budget, sample_weight=weight)
    )


def live_weights(y_true: ArrayLike, live_rate: float | None) -> Floats:
    """Return weights of mean 1 under which the prevalence is `live_rate`, if given.

    Examples
    --------
    >>> live_weights([1, 0], live_rate=0.1)
    array([0.2, 1.8])
    """
    y = check_labels(y_true, "y_true")
    if live_rate is None:
        return np.ones(len(y))
    check_between(live_rate, "live_rate", 0, 1)
    return np.where(y, live_rate / y.mean(), (1 - live_rate) / (1 - y.mean()))


def _expected_gain(y_prob: ArrayLike, fn_cost: ArrayLike, fp_cost: ArrayLike) -> Floats:
    p = check_probabilities(y_prob)
    miss, false_alarm = check_costs(fn_cost, fp_cost, y_prob=p)
    return p * miss - (1 - p) * false_alarm
