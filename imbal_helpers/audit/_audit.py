"""Decide which columns are features, and report the suspects among them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from tqdm import tqdm

from .._messages import InputError, name_key, quote
from .._types import Seed
from ..workflow import Problem, Split
from ._alone import Sample, score_alone
from ._giveaways import find_giveaway, find_telling_pairs

_LEAK, _TRUSTED = "suspected leak", "strong, but trusted"
_IDENTIFIER, _CONSTANT = "identifier, left out", "constant, left out"
_ORDER = "order in time, left out"


@dataclass(frozen=True)
class Audit:
    """The findings of `audit_problem`.

    Attributes
    ----------
    parts
        Rows, positives and duplicate rows in the last round's training and test sets.
    columns
        Each column's AP on its own and what was found, strongest first.
    features
        The columns to fit on. Suspected leaks stay in: only a person can judge them.
    suspicions
        For each suspected leak, what it does.
    notes
        What the findings ask of the reader. They never give an all-clear.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from imbal_helpers.audit import audit_problem
    >>> from imbal_helpers.workflow import Settings, lock_test_set, make_problem
    >>> y = np.arange(400) % 10 == 0
    >>> rows = pd.DataFrame({"y": y, "refund": y * 9.5, "age": np.arange(400) % 7})
    >>> problem = make_problem(rows, Settings("y", True))
    >>> audit = audit_problem(problem, lock_test_set(problem, rng=0), rng=0)
    >>> audit.leaks(["age", "refund"]), audit.leaks(["age"])
    (['refund'], [])
    """

    parts: pd.DataFrame
    columns: pd.DataFrame
    features: list[str]
    suspicions: dict[str, str]
    notes: list[str]

    def leaks(self, used: Iterable[str]) -> list[str]:
        """Return the suspected leaks among the columns that a rule uses."""
        used = set(used)
        return [name for name in self.suspicions if name in used]


def audit_problem(problem: Problem, split: Split, *, rng: Seed = None) -> Audit:
    """Try each column alone, and look for marks that only positives carry.

    A **giveaway** is a mark that ten or more positives carry, and hardly any negative:
    a value, a gap, a word, anything but the usual value, a range that begins abruptly,
    or one column lying below another. A column is also suspect if it alone is nearly
    perfect. Cost columns are tried too, since the rule uses them.

    The audit reads every row. That is safe because it chooses nothing by the labels:
    a suspect can only stop the verdict.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from imbal_helpers.audit import audit_problem
    >>> from imbal_helpers.workflow import Settings, lock_test_set, make_problem
    >>> n = np.arange(400)
    >>> rows = pd.DataFrame({"y": n % 10 == 0, "ticket": n, "age": n % 7})
    >>> problem = make_problem(rows, Settings("y", True))
    >>> audit_problem(problem, lock_test_set(problem, rng=0), rng=0).features
    ['age']
    """
    settings = problem.settings
    features, left_out = _choose_features(problem, split)
    # An existing model's score is meant to be strong; the verdict judges it whole.
    used = dict.fromkeys(features + settings.cost_columns)
    X = problem.rows[[name for name in used if name != problem.score]]
    sample = Sample.draw(problem.y == 1, split.groups, np.random.default_rng(rng))
    alone, found = {}, {}
    for name in tqdm(list(X), "Auditing", unit="column", leave=False, delay=1):
        alone[name], nearly_perfect = score_alone(X[name], sample)
        if how := find_giveaway(X[name], sample):
            found[name] = how
        elif nearly_perfect:
            found[name] = "alone all but gives the outcome away"
    found |= find_telling_pairs(X.drop(columns=list(found)), sample, settings.trusted)
    suspicions = {n: how for n, how in found.items() if n not in settings.trusted}
    findings = dict.fromkeys(found, _TRUSTED) | dict.fromkeys(suspicions, _LEAK)
    columns = pd.DataFrame(
        {
            "AP alone": pd.Series(alone, dtype=float),
            "finding": pd.Series(findings | left_out, dtype="str"),
        }
    )
    columns = columns.fillna({"finding": ""}).sort_values("AP alone", ascending=False)
    notes = _advise(problem, suspicions, left_out)
    return Audit(
        _count_parts(problem, split, features), columns, features, suspicions, notes
    )


def _choose_features(
    problem: Problem, split: Split
) -> tuple[list[str], dict[str, str]]:
    if problem.score:
        return [problem.score], {}
    rows, time, names = problem.rows, split.time, set(problem.columns)
    left_out = dict.fromkeys(split.identifiers, _IDENTIFIER)
    left_out |= {
        name: _CONSTANT for name in problem.columns if _is_constant(rows[name])
    }
    if time and rows[time].dtype.kind == "M" and time not in problem.settings.drop:
        names.add(time)  # for its weekday and hour
    elif time in names:
        left_out[time] = _ORDER
    features = sorted(names.difference(left_out), key=name_key)
    if not features:
        raise InputError(
            "No column is left to learn from: each is constant, an identifier or in "
            "DROP. Add columns, or name in TRUSTED one that is not an identifier."
        )
    return features, left_out


def _is_constant(column: pd.Series) -> bool:
    return all(part.nunique(dropna=False) == 1 for part in (column[:100], column))


def _count_parts(problem: Problem, split: Split, features: list[str]) -> pd.DataFrame:
    keys = pd.util.hash_pandas_object(
        problem.rows[features], index=False, categorize=False
    )
    repeats = keys.iloc[np.concatenate([split.train, split.test])].duplicated()
    copies = np.split(repeats.to_numpy(), [len(split.train)])
    return pd.DataFrame(
        [
            [len(rows), problem.y[rows].sum(), problem.y[rows].mean(), copied.sum()]
            for rows, copied in zip(split.rounds[-1], copies, strict=True)
        ],
        ["training set", "test set"],
        ["rows", "positives", "prevalence", "duplicate rows"],
    )


def _advise(
    problem: Problem, suspicions: dict[str, str], left_out: dict[str, str]
) -> list[str]:
    notes = [f"{quote([name])} {how}." for name, how in suspicions.items()]
    if identifiers := [name for name in left_out if left_out[name] == _IDENTIFIER]:
        notes.append(
            f"Left out as naming rows and measuring nothing: {quote(identifiers)}. To "
            "use such a column, name it in TRUSTED."
        )
    if problem.y.mean() > 0.5:
        notes.append(
            f"Most rows are {quote([problem.settings.positive])}. POSITIVE should be "
            "the outcome that you want alerts for, which is usually the rare one."
        )
    return [*notes, "No audit can tell when a value was recorded: only you can."]
