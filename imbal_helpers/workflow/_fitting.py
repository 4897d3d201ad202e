"""Run the method on a set of rows: validate, choose, calibrate and refit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import clone

from .._threads import in_parallel
from .._types import Floats, Integers, Seed
from ..remedies import Remedy, no_remedy
from ._candidates import calibrate_for, choose_candidate
from ._features import make_preprocessor
from ._learners import CANDIDATES, Learners, fit_learners, no_learners
from ._model import Model
from ._problem import Problem
from ._split import Split

# Beyond these, more rows of a class cost time and teach little.
MAX_POSITIVES, MIN_NEGATIVES, NEGATIVES_PER_POSITIVE = 50_000, 30_000, 10
MAX_NEGATIVES, MAX_CELLS = 150_000, 6_000_000
MIN_SHARE = 0.01  # with fewer negatives, too few lie near the threshold
NOTHING = "doing nothing"


@dataclass(frozen=True)
class Fit:
    """The outcome of the method on one set of training rows.

    Attributes
    ----------
    model, chosen, contests
        The calibrated model, its name, and the table of `choose_candidate`.
    rows, y_prob
        The rows that it was fitted on, and their calibrated probabilities from
        validation folds. From a large table they are a sample.
    rate
        The prevalence that the probabilities are calibrated for.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> fit = study_table(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1)).fit
    >>> fit.contests["loss"].idxmax()
    'doing nothing'
    """

    model: Model
    chosen: str
    contests: pd.DataFrame
    rows: Integers
    y_prob: Floats
    rate: float


class Method:
    """Fits the candidates on the `features` of a problem, for any set of its rows.

    A large table is undersampled, and the calibration undoes that.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.workflow import Method, Settings, lock_test_set, make_problem
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> problem = make_problem(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> split = lock_test_set(problem, rng=0)
    >>> (fit,) = Method(problem, split, ["x"], rng=0).fit([split.train])
    >>> fit.model.columns
    ['x']
    """

    def __init__(
        self, problem: Problem, split: Split, features: list[str], *, rng: Seed = None
    ) -> None:
        rng = np.random.default_rng(rng)
        self.problem, self.split = problem, split
        X = problem.rows[features]
        self._prepare = make_preprocessor(
            X, time=split.time, score=problem.score, withheld=split.withheld
        )
        self._shares = _shares_to_fit_on(problem.y, len(features))
        self._sampled = rng.random(len(X), np.float32) < self._shares[problem.y]
        self._X, self._places = X[self._sampled].copy(), np.flatnonzero(self._sampled)
        self._seed = int(rng.integers(2**31))

    def fit(self, training_sets: Sequence[Integers]) -> list[Fit]:
        """Run the whole method on each set of row numbers, using no other row."""
        samples = [rows[self._sampled[rows]] for rows in training_sets]
        # One round's validation models are another's too, so each is fitted once.
        jobs = {
            part.tobytes(): part
            for rows in samples
            for part in [rows, *(rows[fit] for fit, _ in self.split.folds_within(rows))]
        }
        fitted = in_parallel(self._learn, list(jobs.values()), "Fitting")
        learned = dict(zip(jobs, fitted, strict=True))

        def choose(k: int) -> Fit:
            rate = self.problem.y[training_sets[k]].mean()
            return self._choose(
                samples[k], self.problem.settings.live_rate or rate, learned
            )

        return in_parallel(choose, range(len(samples)), "Choosing")

    def revalidate(self, fit: Fit, remedy: Remedy) -> Floats:
        """Return what `fit.y_prob` would have been under a remedy."""
        mix = CANDIDATES.get(fit.chosen, CANDIDATES["logistic regression"])
        needed, folds = [share > 0 for share in mix], self.split.folds_within(fit.rows)
        jobs = [fit.rows[rows] for rows, _ in folds]
        fitted = in_parallel(
            lambda rows: self._learn(rows, remedy, needed), jobs, "Remedy"
        )
        learned = {
            rows.tobytes(): each for rows, each in zip(jobs, fitted, strict=True)
        }
        score = expit(self._validate(fit.rows, learned) @ mix)
        return calibrate_for(fit.rate, self.problem.y[fit.rows], score)(score)

    def _features(self, rows: Integers) -> pd.DataFrame:
        return self._X.iloc[self._places.searchsorted(rows)]

    def _learn(
        self,
        rows: Integers,
        remedy: Remedy = no_remedy,
        needed: Sequence[bool] = (True, True, True),
    ) -> Learners:
        X, y, score = self._features(rows), self.problem.y[rows], self.problem.score
        prepare = clone(self._prepare)
        # Ranks are those of the whole table, or the rare class would bend their tails.
        numbers = prepare.fit_transform(X, y, sample_weight=1 / self._shares[y])
        if np.bincount(y, minlength=2).min() < 2 or numbers.size == 0:
            return no_learners(prepare.encodings_)
        training = remedy(numbers, y, rng=self._seed)
        return fit_learners(
            prepare.encodings_,
            training,
            list(needed),
            monotone=bool(score),
            seed=self._seed,
        )

    def _validate(self, rows: Integers, learned: dict[bytes, Learners]) -> Floats:
        """Return the learners' outputs for each row, from the fold that left it out."""
        outputs = np.empty((len(rows), 3))
        for fit, check in self.split.folds_within(rows):
            outputs[check] = learned[rows[fit].tobytes()].outputs(
                self._features(rows[check])
            )
        return outputs

    def _choose(
        self, rows: Integers, rate: float, learned: dict[bytes, Learners]
    ) -> Fit:
        mixes = {NOTHING: (0.0, 0.0, 0.0), **CANDIDATES}
        outputs = self._validate(rows, learned)
        scores = {name: expit(outputs @ mix) for name, mix in mixes.items()}
        miss, false_alarm = self.problem.settings.costs(self.problem.rows)
        chosen, contests = choose_candidate(
            self.problem.y[rows],
            scores,
            fn_cost=_typical(miss[rows]),
            fp_cost=_typical(false_alarm[rows]),
            live_rate=rate,
            groups=self.split.groups_of(rows),
            rng=self._seed,
        )
        platt = calibrate_for(rate, self.problem.y[rows], scores[chosen])
        model = learned[rows.tobytes()].model(mixes[chosen], platt)
        return Fit(model, chosen, contests, rows, platt(scores[chosen]), rate)


def _shares_to_fit_on(y: Integers, n_columns: int) -> Floats:
    """Return the share of each class to keep: less than all, in a large table."""
    negatives, positives = np.bincount(y)
    most = min(MAX_NEGATIVES, MAX_CELLS // n_columns)
    useful = max(NEGATIVES_PER_POSITIVE * positives, MIN_SHARE * negatives)
    wanted = max(MIN_NEGATIVES, min(useful, most))
    return np.array([wanted / negatives, MAX_POSITIVES / positives]).clip(max=1)


def _typical(cost: Floats) -> float:
    return float(np.median(cost[cost > 0])) if cost.any() else 1.0
