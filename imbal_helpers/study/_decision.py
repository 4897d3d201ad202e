"""What gets shipped: a model, a rule, and the memory of how they were tested."""

import warnings
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._messages import InputError, name_key, quote
from .._types import Booleans, Floats, Integers
from ..tables import Spelling, Table, read_as_written, read_like
from ..verdict import Rule, Verdict, describe_rule, percent
from ..workflow import Model, Settings, read_labels
from ._check import Check, Finding, NewRows, check_outcomes
from ._file import read_contents, write_contents
from ._profile import ColumnProfile, Profile, group_size

MAX_REASONS = 3


class DecisionWarning(UserWarning):
    """A decision was applied that failed its test, or to rows unlike the tested ones.

    Examples
    --------
    To stop a scheduled job on any such doubt:

    >>> import warnings
    >>> from imbal_helpers.study import DecisionWarning
    >>> with warnings.catch_warnings(action="error", category=DecisionWarning):
    ...     pass  # decision.apply(...)
    """


@dataclass(frozen=True, repr=False)
class Decision:
    """A calibrated `model` and its `rule`, with their `settings` and `verdict`.

    The methods take a path or a DataFrame, and the options `decimal`, `date_order`,
    `sheet` and `encoding` of `read_table`.

    Examples
    --------
    >>> import pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> rows = pd.DataFrame({"x": X[:, 0], "y": y})
    >>> decision = study_table(rows, Settings("y", 1)).decision
    >>> decision.apply(pd.DataFrame({"x": [0.0, 3.0]}))[["flagged", "reasons"]]
       flagged reasons
    0    False
    1     True       x
    >>> decision.check(rows).ok
    True
    """

    settings: Settings
    spellings: dict[str, Spelling]
    model: Model
    rule: Rule
    verdict: Verdict
    profile: Profile
    made_on: str

    def apply(self, data: Any, *, force: bool = False, **options: Any) -> pd.DataFrame:
        """Return `probability`, `flagged` and each alert's `reasons`, before the rows.

        The rows keep their order and their cells; a DataFrame keeps its index, and a
        file's rows are numbered by line. Rows that look broken, such as by an emptied
        column or a changed unit, are refused unless `force` is set. Milder changes, and
        a verdict of "Do not deploy", give a `DecisionWarning`.
        """
        table = self._read(data, options)
        y_prob, flagged = self._decide(table.rows)
        findings = self._compare(table.rows, flagged)
        if (broken := [found.text for found in findings if found.broken]) and not force:
            raise InputError(
                f"Nothing was scored, as the new rows look broken. {' '.join(broken)} "
                "Mend the rows, or pass force=True if they are right."
            )
        doubts = [found.text for found in findings]
        about_columns = tuple(quote([name]) for name in self.spellings)
        doubts += [note for note in table.notes if note.startswith(about_columns)]
        if not self.verdict.deploy:
            doubts.insert(
                0, f"The verdict was: Do not deploy. {self.verdict.reasons[0]}"
            )
        if doubts:
            warnings.warn(" ".join(doubts), DecisionWarning, stacklevel=2)
        reasons = np.full(len(flagged), "", object)
        reasons[flagged] = self._explain(table.rows[flagged])
        decided = {"probability": y_prob, "flagged": flagged, "reasons": reasons}
        if isinstance(data, pd.DataFrame):
            rows = data
        else:
            rows = read_as_written(data, self.spellings, **self._options(options))
        own = rows.rename(columns={name: f"{name} (yours)" for name in decided})
        return pd.concat([pd.DataFrame(decided, rows.index), own], axis="columns")

    def check(self, data: Any, **options: Any) -> Check:
        """Say if new rows resemble the tested ones and, with labels, if it pays."""
        rows = self._read(data, options).rows
        y_prob, flagged = self._decide(rows)
        problems = [found.text for found in self._compare(rows, flagged)]
        outcomes = self._check_outcomes(rows, y_prob, flagged)
        problems += outcomes.problems
        answer = "Look into it." if problems else "No clear change."
        budget = self.settings.max_alert_rate
        alerts = (
            f"The rule flags {flagged.sum():,} of the {len(rows):,} rows, which is "
            f"{percent(flagged.mean())}, against {percent(self.profile.alert_rate)} "
            f"before{f' and a budget of {percent(budget)}' if budget else ''}."
        )
        paragraphs = [" ".join([answer, *problems]), f"{alerts} {outcomes.text}"]
        if not self.verdict.deploy:
            paragraphs.append("The verdict on this decision was: Do not deploy.")
        return replace(outcomes, text="\n\n".join(paragraphs), problems=tuple(problems))

    def save(self, path: str | Path) -> None:
        """Write the decision as one JSON file, replacing an old one only when whole."""
        min_gain = None if np.isinf(self.rule.min_gain) else self.rule.min_gain
        contents = asdict(self) | {"model": self.model.to_data()}
        write_contents(contents | {"rule": {"min_gain": min_gain}}, path)

    def __repr__(self) -> str:
        answer = self.verdict.text.partition(".")[0]
        rule = describe_rule(self.rule, self.settings)
        return f"Decision of {self.made_on} ({answer}): {rule}."

    def _options(self, given: dict[str, Any]) -> dict[str, Any]:
        return {"encoding": self.settings.encoding} | given

    def _read(self, data: Any, options: dict[str, Any]) -> Table:
        return read_like(data, self.spellings, self.spellings, **self._options(options))

    def _decide(self, rows: pd.DataFrame) -> tuple[Floats, Booleans]:
        y_prob = self.model.probability(rows)
        return y_prob, self.rule.flag(y_prob, *self.settings.costs(rows))

    def _explain(self, rows: pd.DataFrame) -> list[str]:
        """Name the columns that raise each row's probability most."""
        pushes = self.model.contributions(rows).to_numpy()
        reasons = []
        for push in pushes:
            strongest = np.argsort(-push)[:MAX_REASONS]
            names = [
                self.model.columns[k]
                for k in strongest
                if push[k] > max(push.max() / 5, 0)
            ]
            reasons.append(
                ", ".join(names or self.settings.cost_columns) or "the base rate"
            )
        return reasons

    def _compare(self, rows: pd.DataFrame, flagged: Booleans) -> list[Finding]:
        groups, budget = self._groups(rows), self.settings.max_alert_rate
        size = (
            min(self.profile.group_size, len(rows))
            if groups is None
            else group_size(groups)
        )
        new = NewRows(self.profile, rows, size)
        return [*new.column_findings(), *new.alert_findings(flagged, budget)]

    def _groups(self, rows: pd.DataFrame) -> Integers | None:
        if not self.profile.group and self.profile.group_size > 1:  # runs of rows
            return np.arange(len(rows)) // round(self.profile.group_size)
        keys = _present(self.profile.group, rows)
        return rows.groupby(keys, dropna=False).ngroup().to_numpy() if keys else None

    def _check_outcomes(
        self, rows: pd.DataFrame, y_prob: Floats, flagged: Booleans
    ) -> Check:
        target = _present([self.settings.target], rows)
        known = rows[target].notna().any(axis="columns").to_numpy()
        if not known.any():
            return Check("There are no labels, so the saving was not measured.", ())
        # Often only alerts are looked into. That still shows their calibration.
        fair = known.all() or flagged[known].mean() < 2 * flagged[~known].mean() + 0.05
        rows = rows[known]
        found = check_outcomes(
            self.settings,
            self.profile,
            self.rule,
            rows,
            read_labels(rows, self.settings),
            y_prob[known],
            self._groups(rows),
            fair=fair,
        )
        if known.all():
            return found
        which = "" if fair else ", mostly alerts"
        part = f"Only {known.sum():,} rows have a label{which}."
        return replace(found, text=f"{part} {found.text}")


def load_decision(path: str | Path) -> Decision:
    """Open a file that `Decision.save` wrote. Nothing in it is run as code.

    Examples
    --------
    >>> import pathlib, tempfile, pandas as pd, imbal_helpers as ih
    >>> from imbal_helpers.study import load_decision, study_table
    >>> from imbal_helpers.workflow import Settings
    >>> X, y, _ = ih.make_gaussians(2000, positive_rate=0.05, rng=0)
    >>> study = study_table(pd.DataFrame({"x": X[:, 0], "y": y}), Settings("y", 1))
    >>> path = pathlib.Path(tempfile.mkdtemp(), "decision.json")
    >>> study.decision.save(path)
    >>> load_decision(path).verdict.deploy
    True
    """
    saved = read_contents(path)
    try:
        min_gain, profile = saved["rule"]["min_gain"], saved["profile"]
        columns = {name: ColumnProfile(**c) for name, c in profile["columns"].items()}
        return Decision(
            settings=Settings(**saved["settings"]),
            spellings={name: Spelling(**s) for name, s in saved["spellings"].items()},
            model=Model.from_data(saved["model"]),
            rule=Rule(np.inf if min_gain is None else min_gain),
            verdict=Verdict(
                saved["verdict"]["text"], tuple(saved["verdict"]["reasons"])
            ),
            profile=Profile(**profile | {"columns": columns}),
            made_on=saved["made_on"],
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error!r}). Save it again.") from None


def _present(names: list[str], rows: pd.DataFrame) -> list[str]:
    wanted = set(map(name_key, names))
    return [name for name in rows if name_key(name) in wanted]
