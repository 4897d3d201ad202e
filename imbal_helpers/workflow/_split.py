"""Plan the test, so that test rows differ from training rows as new rows will."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._messages import InputError, quote
from .._types import Booleans, Integers, Seed
from ..splits import deal_folds, stratified_folds
from ._groups import find_groups, find_identifiers
from ._other_dates import Withheld, withhold_dates
from ._problem import Problem, label_keys
from ._runs import find_runs
from ._time import find_time, is_counter

QUARTERS = 4
MIN_TRAINING, MIN_TEST = 15, 2  # rows of each class
MIN_GROUPS = 2 * QUARTERS
ENOUGH_POSITIVES = 80  # to show a moderate saving 19 times in 20
TIME_BLOCKS = 200  # that are resampled whole, as neighbours in time share their luck

Parts = tuple[Integers, Integers]


@dataclass(frozen=True)
class Split:
    """Which rows test which, and what was assumed about the table to decide that.

    Attributes
    ----------
    rounds
        Pairs of (train, test) row numbers. No row is tested twice. `train`, `test`
        and `folds` are those of the last round.
    fold
        Each row's validation fold, which `folds_within` uses.
    latest
        With a time order, marks the latest rows. Only their past trains their models.
    time, groups, keys
        The column that gives the order, each row's group, and the columns that show
        the groups, if there are such.
    units
        What to resample for an interval: the groups, or else short spans of time.
    identifiers
        Columns that name or count rows, and so are no features.
    withheld
        Parts of dates that would leak or soon stop working: see `make_preprocessor`.
    description, assumptions
        The last round's test set, and each assumption with the way to overrule it.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from imbal_helpers.workflow import Settings, lock_test_set, make_problem
    >>> rows = pd.DataFrame({"x": np.arange(400.0), "y": np.arange(400) % 10 == 0})
    >>> lock_test_set(make_problem(rows, Settings("y", True)), rng=0).description
    'a random quarter of each class'
    """

    rounds: list[Parts]
    fold: Integers
    latest: Booleans | None
    time: str | None
    groups: Integers | None
    keys: list[str]
    units: Integers | None
    identifiers: list[str]
    withheld: Withheld
    description: str
    assumptions: list[str]

    @property
    def train(self) -> Integers:
        """The training rows of the last round."""
        return self.rounds[-1][0]

    @property
    def test(self) -> Integers:
        """The test rows of the last round."""
        return self.rounds[-1][1]

    @property
    def folds(self) -> list[Parts]:
        """The validation folds of the last round, counted within `train`."""
        return self.folds_within(self.train)

    def folds_within(self, rows: Integers) -> list[Parts]:
        """Return (fit, check) pairs of positions in `rows`."""
        fold = self.fold[rows]
        return [
            (np.flatnonzero(fold != k), np.flatnonzero(fold == k))
            for k in np.unique(fold)
        ]

    def groups_of(self, rows: Integers) -> Integers | None:
        """Return the groups of some rows, if there are groups."""
        return None if self.groups is None else self.groups[rows]


def lock_test_set(problem: Problem, *, rng: Seed = None) -> Split:
    """Cut the rows into quarters, each of which tests a model fitted on the others.

    The test is the harder one that the table allows. With a time order, given or
    found, the quarters follow each other, and the latest is tested alone if it holds
    80 positives. With groups, given or found, no group is on both sides of a test.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from imbal_helpers.workflow import Settings, lock_test_set, make_problem
    >>> rows = pd.DataFrame({"day": np.arange(400), "y": np.arange(400) % 10 == 0})
    >>> lock_test_set(make_problem(rows, Settings("y", True, time="day"))).test[:3]
    array([300, 301, 302])
    """
    rng = np.random.default_rng(rng)
    y, settings = problem.y == 1, problem.settings
    _check_enough(y, MIN_TRAINING + 5, "the table")
    vouched_for = [*settings.trusted, *settings.cost_columns, problem.score]
    unknown = problem.rows[[n for n in problem.columns if n not in vouched_for]]
    # A table's only column is there to be learned from, whatever it looks like.
    several = len(problem.columns) > 1
    time, position, about_time = _order(problem, unknown if several else None, rng)
    unknown = unknown.drop(columns=[time], errors="ignore")
    groups, keys, about_groups = _group(problem, unknown, time, rng)

    if position is None:
        fold = _deal(y, groups, rng)
        rounds, latest, units = _rounds(fold, range(QUARTERS), None, rng), None, groups
        description = "a random quarter of each class"
        if groups is not None:
            description = "a random quarter of the groups"
    else:
        period = _periods(problem.rows[time], position)
        latest = period == QUARTERS - 1
        where = f"the rows that are {{}} by {quote([time])}"
        _check_enough(y[~latest], MIN_TRAINING, where.format("earlier"))
        _check_enough(y[latest], MIN_TEST, where.format("latest"))
        # A mere row number may be no time at all, so it costs no test rows.
        alone = y[latest].sum() >= ENOUGH_POSITIVES and not _is_row_number(
            problem, time
        )
        first = QUARTERS - 1 if alone else 0
        rounds = _rounds(period, range(first, QUARTERS), groups, rng)
        fold = period if groups is None else _deal(y, groups, rng)
        units = position * TIME_BLOCKS // len(y) if groups is None else groups
        start = str(problem.rows[time][latest].min())
        start = start.removesuffix(".0").removesuffix(" 00:00:00")
        description = f"the latest rows, with {quote([time])} from {start} on"
    for train, _ in rounds:
        if np.bincount(y[train], minlength=2).min() < MIN_TEST:
            raise InputError(
                "There are too few positives or negatives to learn from once a group "
                f"of {quote(keys) or 'neighbouring rows'} is held out. Collect more, "
                "or set GROUP = False."
            )
    if keys:
        description += f", sharing no {quote(keys)} with the training rows"
    identifiers = find_identifiers(unknown, keys) if several else []
    withheld, about_dates = _dates(problem, unknown, time)
    assumed = [about_time + about_dates, about_groups]
    return Split(
        rounds,
        fold,
        latest,
        time,
        groups,
        keys,
        units,
        identifiers,
        withheld,
        description,
        assumed,
    )


def _order(
    problem: Problem, unknown: pd.DataFrame | None, rng: np.random.Generator
) -> tuple[str | None, Integers | None, str]:
    """Return the column of time, each row's place in its order, and the assumption."""
    name, y = problem.settings.time, problem.y == 1
    assumption = f"{quote([name])} gives the order in time (TIME)."
    if name is None and unknown is not None and (name := find_time(unknown, y)):
        assumption = (
            f"{quote([name])} was taken for the order in time, so a row's place in it "
            "is no feature. If that is wrong, set TIME to another column or to False."
        )
    if not name:
        return None, None, "The rows have no order in time. If they have, set TIME."
    column = problem.rows[name]
    if column.min() == column.max():
        raise InputError("TIME is the same in every row. Set TIME = False.")
    ranks = pd.factorize(column, sort=True)[0]  # a missing time comes first
    shuffled = rng.permutation(len(y))  # so that the order of the file breaks no ties
    position = np.empty_like(shuffled)
    position[shuffled[ranks[shuffled].argsort(kind="stable")]] = np.arange(len(y))
    if _is_row_number(problem, name):
        per_quarter = np.bincount(position[y] * QUARTERS // len(y), minlength=QUARTERS)
        if per_quarter.min() < MIN_TEST or per_quarter[:-1].sum() < MIN_TRAINING:
            sorted_file = (
                f"The positives lie together along {quote([name])}, as if the file had "
                "been sorted or pasted together, so it was not taken for the order in "
                "time. If it is, set TIME."
            )
            return None, None, sorted_file
    elif (
        y[position >= 0.9 * len(y)].sum() < y.sum() / 40 and y.sum() >= ENOUGH_POSITIVES
    ):
        assumption += (
            " Positives are far rarer in the latest rows: if some outcomes are not yet "
            "known, delete those rows."
        )
    return name, position, assumption


def _dates(
    problem: Problem, unknown: pd.DataFrame, time: str | None
) -> tuple[Withheld, str]:
    if problem.settings.time is False or problem.score:
        return [], ""
    is_used = time and time not in problem.settings.drop
    is_dated = is_used and problem.rows[time].dtype.kind == "M"
    return withhold_dates(
        unknown, problem.y == 1, problem.rows[time] if is_dated else None
    )


def _is_row_number(problem: Problem, time: str | None) -> bool:
    return not problem.settings.time and is_counter(problem.rows[time])


def _group(
    problem: Problem, unknown: pd.DataFrame, time: str | None, rng: np.random.Generator
) -> tuple[Integers | None, list[str], str]:
    """Return each row's group, the columns that show it, and the assumption."""
    name = problem.settings.group
    if name:
        given = pd.factorize(label_keys(problem.rows[name]))[0]
        if given.max() + 1 < MIN_GROUPS:
            raise InputError(
                f"GROUP {quote([name])} has only {given.max() + 1} values, and the "
                f"test needs at least {MIN_GROUPS}. Choose a finer column, or None."
            )
        return given, [name], f"The rule is for new values of {quote([name])} (GROUP)."
    if name is None:
        groups, keys = find_groups(unknown, problem.y == 1, rng)
        if keys:
            assumption = (
                f"Rows that match on {quote(keys)} were kept together, as they look "
                "like one customer's rows, or like copies. If new rows will have the "
                "same values, set GROUP = False."
            )
            return groups, keys, assumption
        if not time and (runs := find_runs(unknown, problem.y == 1)) is not None:
            assumption = (
                "Neighbouring rows were kept together, as they resemble each other and "
                "the positives come in runs. If they are unrelated, set GROUP = False."
            )
            return runs, [], assumption
    return None, [], "The rows are unrelated. If some share a customer, set GROUP."


def _deal(y: Booleans, groups: Integers | None, rng: np.random.Generator) -> Integers:
    if groups is None:
        parts = stratified_folds(y, n_splits=QUARTERS, rng=rng)
    else:
        parts = deal_folds(y, groups, n_splits=QUARTERS, rng=rng)
    fold = np.empty(len(y), np.int64)
    for k, (_, rows) in enumerate(parts):
        fold[rows] = k
    return fold


def _periods(time: pd.Series, position: Integers) -> Integers:
    """Cut off about the latest quarter, between two times, and the rest in three."""
    starts = np.sort(pd.Series(position).groupby(time.to_numpy()).min())
    starts = starts[starts > 0]
    cut = starts[np.abs(starts - len(time) * (1 - 1 / QUARTERS)).argmin()]
    return np.minimum(position * (QUARTERS - 1) // cut, QUARTERS - 1)


def _rounds(
    part: Integers, tested: range, groups: Integers | None, rng: np.random.Generator
) -> list[Parts]:
    """Test each part on the rest. Groups that span parts are tested half at a time."""
    if groups is None:
        return [(np.flatnonzero(part != k), np.flatnonzero(part == k)) for k in tested]
    half = rng.permutation(groups.max() + 1)[groups] % 2
    rounds = []
    for k in tested:
        for test in (part == k) & (half == 0), (part == k) & (half == 1):
            train = (part != k) & ~np.isin(groups, groups[test])
            if test.any():
                rounds.append((np.flatnonzero(train), np.flatnonzero(test)))
    return rounds


def _check_enough(y: Booleans, minimum: int, where: str) -> None:
    for kind, count in ("positives", y.sum()), ("negatives", len(y) - y.sum()):
        if count < minimum:
            way_out = "" if where == "the table" else ", or set TIME = False"
            raise InputError(
                f"There are too few {kind} in {where}: {count}, where at least "
                f"{minimum} are needed. Collect more (about {ENOUGH_POSITIVES} in all "
                f"show a moderate saving){way_out}."
            )
