"""Measure a fixed rule on the test set."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import mannwhitneyu, t

from .._checks import check_costs, check_forecast
from .._types import Booleans, Floats, Seed
from ..uncertainty import Interval, bootstrap_interval, rate_interval
from ._rule import Rule, live_weights

MIN_GROUPS = 5


@dataclass(frozen=True)
class Evidence:
    """What a rule did on the test set. Amounts are per 1,000 rows; intervals are 95%.

    Attributes
    ----------
    n_rows, n_positives
        The size of the test set.
    n_independent
        How many unrelated positives they are worth, given their groups.
    prevalence
        The live rate if there is one, or else the test set's.
    alerts, recall
        How many rows were flagged, and what share of the positives.
    costs
        Of "flag nobody", "flag everybody" and "the rule".
    saving
        Against the cheaper of the first two.
    beats_chance
        Whether positives clearly got higher probabilities than negatives.

    Examples
    --------
    >>> evaluate_rule(Rule(), [1, 0, 0, 0], [0.9, 0.6, 0, 0], 9, 1, rng=0).costs
    {'flag nobody': 2250.0, 'flag everybody': 750.0, 'the rule': 250.0}
    """

    n_rows: int
    n_positives: int
    n_independent: int
    prevalence: float
    alerts: Interval
    recall: Interval
    costs: dict[str, float]
    saving: Interval
    beats_chance: bool

    @property
    def baseline(self) -> str:
        """The cheaper of the two rules that need no model."""
        return min("flag nobody", "flag everybody", key=self.costs.__getitem__)


def evaluate_rule(
    rule: Rule,
    y_true: ArrayLike,
    y_prob: ArrayLike,
    fn_cost: ArrayLike,
    fp_cost: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    live_rate: float | None = None,
    rng: Seed = None,
) -> Evidence:
    """Apply `rule`, with the rows weighted to `live_rate` and `groups` resampled whole.

    Examples
    --------
    >>> y, p = [1, 0, 0, 0], [0.9, 0.6, 0, 0]
    >>> evaluate_rule(Rule(), y, p, 9, 1, rng=0).saving.estimate
    500.0
    """
    y, p, _ = check_forecast(y_true, y_prob, both=True)
    flagged, weight = rule.flag(p, fn_cost, fp_cost), live_weights(y, live_rate)
    miss, false_alarm = check_costs(fn_cost, fp_cost)
    at_stake = 1000 * weight * np.where(y, miss, false_alarm)
    costs = {
        "flag nobody": at_stake * y,
        "flag everybody": at_stake * ~y,
        "the rule": at_stake * (y != flagged),
    }
    rng = np.random.default_rng(rng)
    alerts = bootstrap_interval(
        _alerts, flagged * weight, weight, groups=groups, rng=rng
    )
    saving = bootstrap_interval(_saving, *costs.values(), groups=groups, rng=rng)
    n_independent = int(y.sum())
    if groups is not None:
        n_independent = _count_independent(flagged[y], np.asarray(groups)[y])
        saving = _allow_for_few_groups(saving, len(np.unique(groups)))
    recall = rate_interval(flagged[y].mean() * n_independent, n_independent)
    prevalence = float(np.average(y, weights=weight))
    # Resampling cannot show mistakes that the test set happened not to hold.
    false_rate = rate_interval(np.sum(flagged & ~y), np.sum(~y))
    unseen_misses = 1000 * prevalence * (recall.estimate - recall.low)
    unseen_alarms = 1000 * (1 - prevalence) * (false_rate.high - false_rate.estimate)
    unseen_cost = np.hypot(
        unseen_misses * _mean_among(miss, ~flagged),
        unseen_alarms * _mean_among(false_alarm, flagged),
    )
    return Evidence(
        n_rows=len(y),
        n_positives=int(y.sum()),
        n_independent=n_independent,
        prevalence=prevalence,
        alerts=alerts._replace(high=max(alerts.high, alerts.estimate + unseen_alarms)),
        recall=recall,
        costs={name: float(cost.mean()) for name, cost in costs.items()},
        saving=saving._replace(low=min(saving.low, saving.estimate - unseen_cost)),
        beats_chance=bool(
            mannwhitneyu(p[y], p[~y], alternative="greater").pvalue < 0.025
        ),
    )


def _mean_among(cost: Floats, rows: Booleans) -> float:
    return float(np.sum(cost * rows) / max(int(rows.sum()), 1))


def _allow_for_few_groups(interval: Interval, n_groups: int) -> Interval:
    """Stretch a bootstrap interval as Student's t stretches the normal one."""
    freedom = max(n_groups - 1, 1)
    stretch = t.ppf(0.975, freedom) / 1.96 * np.sqrt(n_groups / freedom)
    middle = interval.estimate
    return Interval(*(float(middle + stretch * (end - middle)) for end in interval))


def _count_independent(caught: Booleans, groups: ArrayLike) -> int:
    """Positives count for less, the more a group's are caught or missed together."""
    names, group = np.unique(groups, return_inverse=True)
    if len(names) < MIN_GROUPS or caught.std() == 0:  # no way to measure how much
        return len(names)
    surplus = np.bincount(group, caught - caught.mean())
    inflation = max(1, np.sum(surplus**2) / (len(caught) * caught.var()))
    return max(len(names), round(len(caught) / inflation))


def _alerts(flagged_weight: Floats, weight: Floats) -> float:
    return 1000 * flagged_weight.sum() / weight.sum()


def _saving(nobody: Floats, everybody: Floats, rule: Floats) -> float:
    return min(nobody.mean(), everybody.mean()) - rule.mean()
