"""The whole method, from a table to a decision."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._types import Seed
from ..audit import Audit, audit_problem
from ..tables import Table, read_table
from ..uncertainty import Interval
from ..verdict import Evidence, Verdict, make_verdict
from ..workflow import (
    Fit,
    Method,
    Problem,
    Settings,
    Split,
    lock_test_set,
    make_problem,
)
from ._decision import Decision
from ._file import write_whole
from ._profile import make_profile
from ._remarks import (
    describe_assumptions,
    describe_model,
    describe_new_rows,
    describe_reliance,
    describe_remedies,
    describe_score,
)
from ._remedies import try_remedies
from ._report import render_report
from ._scrutiny import doubt_the_model, measure_reliance
from ._trial import Trial, rule_for, run_trial


@dataclass(frozen=True, repr=False)
class Study:
    """The `verdict`, its `evidence` and the `decision`, with each step that led there.

    Attributes
    ----------
    source
        The name of the file, or "a DataFrame".
    table, problem, split, audit, trial
        What the steps returned.
    fit
        The method's outcome on all rows, whose model the decision holds.
    reliance
        For the main columns, the share of the caught positives that need each.
    remedies
        What each remedy would add to the saving per 1,000 rows. None is tried on an
        existing model's scores, on a model with no skill, or while a leak is suspected.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> study = study_table(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> study.evidence.n_rows
    2000
    """

    decision: Decision
    source: str
    table: Table
    problem: Problem
    split: Split
    audit: Audit
    trial: Trial
    fit: Fit
    reliance: pd.Series
    remedies: dict[str, Interval]

    @property
    def verdict(self) -> Verdict:
        """Whether to deploy, and why."""
        return self.decision.verdict

    @property
    def evidence(self) -> Evidence:
        """What the method did on rows that it had not seen."""
        return self.trial.evidence

    def save_report(self, path: str | Path) -> None:
        """Write one HTML page for a manager. It stands alone, and holds no rows."""
        write_whole(render_report(self), path)

    def __repr__(self) -> str:
        return repr(self.verdict)

    def _repr_html_(self) -> str:
        return self.verdict._repr_html_()


def study_table(data: Any, settings: Settings, *, rng: Seed = 0) -> Study:
    """Find out whether a model pays on a table, and fit the decision to ship.

    `data` is a path, or a pandas or polars DataFrame.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> rows = pd.DataFrame(X, columns=[*"abcde"]).assign(fraud=y)
    >>> study_table(rows, Settings("fraud", 1, fn_cost=20)).verdict.deploy
    True
    """
    return _study(data, settings, None, np.random.default_rng(rng))


def study_scores(data: Any, settings: Settings, *, score: str, rng: Seed = 0) -> Study:
    """Do the same for a model that you have, from its outputs on held-out rows.

    The column `score` holds probabilities or any other scores. It is the only feature,
    so the decision's model is a repair of it, which keeps or reverses its order.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_scores
    >>> from imbal_helpers.workflow import Settings
    >>> _, y, p = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> rows = pd.DataFrame({"output": p**0.3, "fraud": y})
    >>> study = study_scores(rows, Settings("fraud", 1), score="output")
    >>> study.verdict.deploy, "not calibrated" in study.verdict.text
    (True, True)
    """
    return _study(data, settings, score, np.random.default_rng(rng))


def _study(
    data: Any, settings: Settings, score: str | None, rng: np.random.Generator
) -> Study:
    table = read_table(
        data,
        target=settings.target,
        time=settings.time or None,
        as_text=settings.as_text,
        **settings.reading,
    )
    problem = make_problem(table.rows, settings, score=score)
    split = lock_test_set(problem, rng=rng)
    audit = audit_problem(problem, split, rng=rng)

    method = Method(problem, split, audit.features, rng=rng)
    everything = np.arange(len(problem.y))
    *fits, fit = method.fit([*(train for train, _ in split.rounds), everything])
    rule = rule_for(problem, fit)

    trial = run_trial(problem, split, fits, rng=rng)
    reliance = measure_reliance(problem, trial, fits, rng=rng)
    leaks = audit.suspicions or doubt_the_model(
        problem, split, trial, fits[-1], reliance
    )
    worth_asking = trial.evidence.beats_chance and not (score or leaks)
    remedies = try_remedies(method, fit, rng=rng) if worth_asking else {}
    verdict = make_verdict(
        trial.evidence,
        rule,
        problem.settings,
        model=describe_model(problem, split, fit),
        tested_on=trial.description,
        leaks=leaks,
        new_rows=describe_new_rows(split, settings),
        remarks=[
            describe_score(problem, split, fit, rule)
            if score
            else describe_reliance(reliance, trial.evidence),
            describe_remedies(remedies, settings.unit),
            describe_assumptions(split, audit),
        ],
    )
    needed = dict.fromkeys(fit.model.columns + problem.settings.cost_columns)
    decision = Decision(
        settings=problem.settings,
        spellings={name: table.spellings[name] for name in needed},
        model=fit.model,
        rule=rule,
        verdict=verdict,
        profile=make_profile(problem, split, fit, rule, trial),
        made_on=date.today().isoformat(),
    )
    source = Path(data).name if isinstance(data, str | Path) else "a DataFrame"
    return Study(
        decision, source, table, problem, split, audit, trial, fit, reliance, remedies
    )
