"""Test the method: each round's model and rule meet rows that they have not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._messages import quote
from .._types import Floats, Integers, Seed
from ..verdict import Evidence, Rule, choose_rule, evaluate_rule
from ..workflow import Fit, Problem, Split

NEWEST, MIN_NEWEST = 1 / 8, 10  # a share of the rows, and the positives that it needs


@dataclass(frozen=True)
class Trial:
    """The tested `rows`, and each one's `round`, probability and rule.

    Attributes
    ----------
    rule
        Holds a `min_gain` for each row, as each round set its own.
    evidence
        What the rules did on these rows.
    description
        The test, in words.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> study = study_table(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> len(study.trial.rows)
    2000
    """

    rows: Integers
    round: Integers
    y_prob: Floats
    rule: Rule
    evidence: Evidence
    description: str


def rule_for(problem: Problem, fit: Fit) -> Rule:
    """Return the rule that goes with a fit: the cost threshold, within the budget.

    Validation models saw fewer rows, and may spread their probabilities less than the
    refitted one. The budget has to hold for both.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import rule_for, study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> study = study_table(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> rule_for(study.problem, study.fit)
    Rule(min_gain=0.0)
    """
    budget, rows = problem.settings.max_alert_rate, problem.rows.iloc[fit.rows]
    if budget is None:
        return Rule()
    y, costs = problem.y[fit.rows], problem.settings.costs(rows)
    rules = [
        choose_rule(y, p, *costs, max_alert_rate=budget, live_rate=fit.rate)
        for p in (fit.y_prob, fit.model.probability(rows))
    ]
    return max(rules, key=lambda rule: rule.min_gain)


def run_trial(
    problem: Problem, split: Split, fits: Sequence[Fit], *, rng: Seed = None
) -> Trial:
    """Score each round's test rows with its fit, and weigh the evidence.

    With a time order, earlier quarters add their positives only if the latest quarter
    bears them out. Otherwise the latest quarter is the whole test. So is its later
    half, if the model has clearly stopped working there.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import run_trial
    >>> from imbal_helpers.workflow import Method, Settings, lock_test_set, make_problem
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> problem = make_problem(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> split = lock_test_set(problem, rng=0)
    >>> fits = Method(problem, split, ["x"], rng=0).fit([t for t, _ in split.rounds])
    >>> run_trial(problem, split, fits, rng=0).evidence.n_rows
    2000
    """
    tests = [test for _, test in split.rounds]
    rows = np.concatenate(tests)
    round_ = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
    y_prob = np.concatenate(
        [
            fit.model.probability(problem.rows.iloc[test])
            for fit, test in zip(fits, tests, strict=True)
        ]
    )
    min_gain = np.array([rule_for(problem, fit).min_gain for fit in fits])[round_]
    settings = problem.settings
    miss, false_alarm = settings.costs(problem.rows)

    def trial_on(some: np.ndarray | slice, description: str) -> Trial:
        tested, rule = rows[some], Rule(min_gain[some])
        evidence = evaluate_rule(
            rule,
            problem.y[tested],
            y_prob[some],
            miss[tested],
            false_alarm[tested],
            groups=None if split.units is None else split.units[tested],
            max_alert_rate=settings.max_alert_rate,
            live_rate=settings.live_rate,
            rng=rng,
        )
        return Trial(tested, round_[some], y_prob[some], rule, evidence, description)

    if split.latest is None:
        return trial_on(
            slice(None), f"{split.description}, then each other quarter in turn"
        )
    trial = latest = trial_on(split.latest[rows], split.description)
    if len(latest.rows) < len(rows):
        trial = trial_on(
            slice(None),
            f"{split.description}; and, for more positives, each earlier period too, "
            "with a model fitted on the other periods",
        )
        if not (_works(latest.evidence) and _keeps_up(latest.evidence, trial.evidence)):
            return _instead_of(trial, latest)
    time = problem.rows[split.time]
    is_newest = (time >= time.quantile(1 - NEWEST, "higher")).to_numpy()[rows]
    rarer = np.bincount(problem.y[rows[is_newest]], minlength=2).min()
    if trial.evidence.saving.low > 0 and rarer >= MIN_NEWEST:
        newest = trial_on(is_newest, f"the very latest rows by {quote([split.time])}")
        if not (_works(newest.evidence) or _keeps_up(newest.evidence, trial.evidence)):
            return _instead_of(trial, newest)
    return trial


def _works(evidence: Evidence) -> bool:
    return evidence.beats_chance or evidence.saving.low > 0


def _keeps_up(later: Evidence, whole: Evidence) -> bool:
    return later.saving.high >= whole.saving.estimate


def _instead_of(whole: Trial, later: Trial) -> Trial:
    if whole.evidence.saving.low <= 0:
        return later
    faded = "Earlier rows showed a saving that these do not bear out"
    return replace(later, description=f"{later.description}. {faded}")
