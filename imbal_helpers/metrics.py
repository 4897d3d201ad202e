"""Measures of decisions, rankings and probabilities.

Each takes `sample_weight`: a row of weight 2 counts as two rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._checks import (
    check_between,
    check_costs,
    check_decisions,
    check_forecast,
    check_probabilities,
    check_ranking,
    check_weighted_rows,
)
from ._sweep import rank_classes, sweep
from ._types import Floats, Numbers


class Confusion(NamedTuple):
    """The four outcomes of a decision, as numbers or as arrays along a curve.

    `tn` counts negatives left alone, `fp` false alarms, `fn` misses and `tp`
    positives caught. A rate with nothing to divide by is NaN.

    Examples
    --------
    >>> counts = Confusion(tn=90, fp=6, fn=2, tp=2)
    >>> counts.precision, counts.recall, counts.cost(fn_cost=100, fp_cost=1)
    (0.25, 0.5, 206.0)
    """

    tn: Numbers
    fp: Numbers
    fn: Numbers
    tp: Numbers

    @property
    def total(self) -> Numbers:
        """The number of rows."""
        return self.tn + self.fp + self.fn + self.tp

    @property
    def alerts(self) -> Numbers:
        """The number of rows flagged."""
        return self.tp + self.fp

    @property
    def accuracy(self) -> Numbers:
        """The share of all decisions that are right."""
        return _share(self.tp + self.tn, self.total)

    @property
    def precision(self) -> Numbers:
        """The share of alerts that are positives."""
        return _share(self.tp, self.alerts)

    @property
    def recall(self) -> Numbers:
        """The share of positives that are flagged."""
        return _share(self.tp, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> Numbers:
        """The share of negatives that are flagged."""
        return _share(self.fp, self.fp + self.tn)

    @property
    def f1(self) -> Numbers:
        """The harmonic mean of precision and recall."""
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def cost(self, *, fn_cost: float, fp_cost: float) -> Numbers:
        """The total cost, at `fn_cost` per miss and `fp_cost` per false alarm."""
        miss, false_alarm = check_costs(fn_cost, fp_cost)
        if miss.ndim or false_alarm.ndim:
            raise ValueError(
                "fn_cost and fp_cost must be single numbers here. "
                "For per-row costs, use total_cost."
            )
        return self.fn * float(miss) + self.fp * float(false_alarm)


def _share(part: Numbers, whole: Numbers) -> Numbers:
    with np.errstate(invalid="ignore"):
        share = np.divide(part, whole)
    return share if share.ndim else float(share)


def confusion_counts(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Confusion:
    """Count the four outcomes of the decisions `y_pred`.

    Examples
    --------
    >>> confusion_counts([0, 0, 0, 1, 1], [0, 0, 1, 1, 0])
    Confusion(tn=2, fp=1, fn=1, tp=1)
    """
    y, flagged = check_decisions(y_true, y_pred)
    y, flagged, weight = check_weighted_rows(y, flagged, sample_weight, both=False)
    return Confusion(*np.bincount(2 * y + flagged, weight, minlength=4).tolist())


def confusion_curve(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> tuple[Floats, Confusion]:
    """Return every distinct score, highest first, and the outcomes of flagging from it.

    Examples
    --------
    >>> thresholds, counts = confusion_curve([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1])
    >>> thresholds, counts.recall
    (array([0.9, 0.6, 0.1]), array([0.5, 1. , 1. ]))
    """
    thresholds, tp, fp = sweep(*check_ranking(y_true, y_score, sample_weight))
    return thresholds, Confusion(tn=fp[-1] - fp, fp=fp, fn=tp[-1] - tp, tp=tp)


def average_precision(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the precision at each positive's score, averaged over the positives.

    Rows with equal scores are flagged together, so row order does not matter.

    Examples
    --------
    >>> round(average_precision([1, 0, 1, 0], [0.9, 0.8, 0.5, 0.2]), 3)
    0.833
    """
    positives, negatives = rank_classes(*check_ranking(y_true, y_score, sample_weight))
    thresholds, tp = positives.levels()
    fp = negatives.at_or_above(thresholds)
    precision = tp / (tp + fp)
    return _mean_over_positives(precision, tp)


def roc_auc(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the chance that a positive outscores a negative; a tie counts half.

    Examples
    --------
    >>> roc_auc([1, 0, 1, 0], [0.9, 0.8, 0.5, 0.2])
    0.75
    """
    positives, negatives = rank_classes(*check_ranking(y_true, y_score, sample_weight))
    thresholds, tp = positives.levels()
    ahead = (negatives.above(thresholds) + negatives.at_or_above(thresholds)) / 2
    return _mean_over_positives(1 - ahead / negatives.total, tp)


def _mean_over_positives(values: Floats, tp: Numbers) -> float:
    newly_caught = tp - np.append(tp[1:], 0)
    return float((values * newly_caught).sum() / newly_caught.sum())


def brier_score(
    y_true: ArrayLike, y_prob: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean squared gap between probability and outcome.

    Examples
    --------
    >>> brier_score([0, 1], [0.0, 0.5])
    0.125
    """
    y, p, weight = check_forecast(y_true, y_prob, sample_weight)
    return float(np.average((p - y) ** 2, weights=weight))


def log_loss(
    y_true: ArrayLike, y_prob: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean of minus the log of the probability given to what happened.

    Nothing is clipped: an outcome that was called impossible costs infinity.

    Examples
    --------
    >>> round(log_loss([1], [1e-30]), 2)
    69.08
    """
    y, p, weight = check_forecast(y_true, y_prob, sample_weight)
    with np.errstate(divide="ignore"):
        log_likelihood = np.log1p(-p)
        log_likelihood[y] = np.log(p[y])
    return 0.0 - float(np.average(log_likelihood, weights=weight))


def total_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    fn_cost: ArrayLike,
    fp_cost: ArrayLike,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Add up the cost of the wrong decisions; each cost is a number or one per row.

    Examples
    --------
    >>> total_cost([1, 1, 0], [0, 1, 1], fn_cost=[500, 80, 20], fp_cost=5)
    505.0
    """
    y, flagged = check_decisions(y_true, y_pred)
    miss, false_alarm = check_costs(fn_cost, fp_cost, y_true=y)
    cost = np.where(y, miss, false_alarm) * (y != flagged)
    _, cost, weight = check_weighted_rows(y, cost, sample_weight, both=False)
    return float(cost.sum() if weight is None else cost @ weight)


def net_benefit(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    thresholds: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
) -> Numbers:
    """Return positives caught per row, less false alarms priced at t / (1 - t).

    Flagging nobody scores zero at every threshold t.

    Examples
    --------
    >>> net_benefit([1, 0, 1, 0], [0.9, 0.6, 0.3, 0.1], [0.2, 0.5])
    array([0.4375, 0.    ])
    """
    positives, negatives = rank_classes(*check_forecast(y_true, y_prob, sample_weight))
    t = check_probabilities(thresholds, "thresholds")
    check_between(t.max(), "thresholds", 0, 1, "[)")
    tp, fp = positives.at_or_above(t), negatives.at_or_above(t)
    return (tp - fp * t / (1 - t)) / (positives.total + negatives.total)
