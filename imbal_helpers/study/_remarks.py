"""What a study adds to its verdict: what was fitted, relied on, tried and assumed."""

import numpy as np
import pandas as pd

from .._messages import quote
from ..audit import Audit
from ..uncertainty import Interval
from ..verdict import Evidence, Rule, amount, judge_calibration
from ..workflow import Fit, Problem, Settings, Split
from ._scrutiny import main_columns

REMEDIES = {
    "undersampled": "undersampling",
    "weighted": "class weights",
    "SMOTE": "SMOTE",
}


def describe_model(problem: Problem, split: Split, fit: Fit) -> str:
    name = fit.chosen
    if problem.score:
        repair = "a rising curve" if fit.model.trees else "Platt scaling"
        name = f"your {quote([problem.score])}, calibrated by {repair}"
    name += f". After the test, it was refitted on all {len(problem.y):,} rows"
    if split.time:
        name += ", the newest included"
    if len(fit.rows) < len(problem.y):
        name += f" (through a sample of {len(fit.rows):,}, with a correction for that)"
    return name


def describe_new_rows(split: Split, settings: Settings) -> str:
    kinds = []
    if split.time:
        way_out = "" if settings.time else " (TIME = False overrules this)"
        kinds.append(f"rows that are later by {quote([split.time])}{way_out}")
    if split.groups is not None:
        way_out = "" if settings.group else " (GROUP = False overrules this)"
        new = (
            f"with a new {quote(split.keys)}" if split.keys else "elsewhere in the file"
        )
        kinds.append(f"rows {new}{way_out}")
    return f"on {' and '.join(kinds)}" if kinds else ""


def describe_reliance(reliance: pd.Series, evidence: Evidence) -> str:
    if reliance.empty or evidence.saving.estimate <= 0:
        return ""
    return (
        f"The saving rests mostly on {quote(main_columns(reliance))}. Is each known at "
        "the moment of deciding? If one is filled in later, the saving is not real: "
        "add it to DROP."
    )


def describe_score(problem: Problem, split: Split, fit: Fit, rule: Rule) -> str:
    scores, name = problem.rows[problem.score], quote([problem.score])
    said = [
        f"The scores in {name} are not probabilities, so the decision makes them so."
    ]
    if scores.between(0, 1).all():
        found = judge_calibration(problem.y, scores, groups=split.groups, rng=0)
        said = [f"As they came, the probabilities in {name} {found.text}"]
    rows = problem.rows.iloc[fit.rows]
    flagged = rule.flag(fit.model.probability(rows), *problem.settings.costs(rows))
    if 0 < flagged.sum() < len(rows) and not problem.settings.cost_columns:
        alerts = rows[problem.score][flagged]
        rising = alerts.mean() > np.mean(rows[problem.score])
        edge, way = (alerts.min(), "up") if rising else (alerts.max(), "down")
        said.append(
            f"On their own scale, the rule flags from about {amount(edge)} {way}."
        )
    said.append(
        "Were these rows new to the model that scored them, and is each of its inputs "
        "known at the moment of deciding? If not, the figures are too good."
    )
    return " ".join(said)


def describe_remedies(gains: dict[str, Interval], unit: str) -> str:
    if not gains:
        return ""
    helped = [REMEDIES[name] for name, gain in gains.items() if gain.low > 0]
    answer = f"Possibly, with {' or '.join(helped)}" if helped else "Not clearly"
    changes = (
        f"{REMEDIES[name]} by {amount(gain, unit)} "
        f"({amount(low, unit)} to {amount(high, unit)})"
        for name, (gain, low, high) in gains.items()
    )
    return (
        f"Would a remedy have helped? {answer}. On validation rows they change the "
        f"saving per 1,000 rows: {', '.join(changes)}. The rule uses none."
    )


def describe_assumptions(split: Split, audit: Audit) -> str:
    notes = audit.notes[len(audit.suspicions) :]  # the suspects are among the reasons
    return " ".join(["Assumed about the table:", *split.assumptions, *notes])
