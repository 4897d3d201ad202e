"""A decision is saved whole, scores rows as they came, and notices broken ones."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from simulated_tables import make_rows

from imbal_helpers.study import DecisionWarning, load_decision, study_table
from imbal_helpers.tables import InputError
from imbal_helpers.verdict import Rule, Verdict
from imbal_helpers.workflow import Model, Settings, find_terms

SAMPLES = Path(__file__).parent / "samples"
ROWS, WEEK = make_rows(2000), make_rows(400, seed=1)
pytestmark = pytest.mark.filterwarnings("error::imbal_helpers.study.DecisionWarning")


@pytest.fixture(scope="module")
def decision():
    rows = ROWS.assign(name=[f"person {k}" for k in range(len(ROWS))])
    return study_table(rows, Settings("fraud", "yes", max_alert_rate=0.1)).decision


@pytest.fixture
def saved(decision, tmp_path):
    decision.save(tmp_path / "decision.json")
    return tmp_path / "decision.json"


def test_a_saved_decision_comes_back_the_same(decision, saved):
    assert load_decision(saved) == decision
    pd.testing.assert_frame_equal(
        load_decision(saved).apply(WEEK), decision.apply(WEEK)
    )
    nobody = replace(decision, rule=Rule(np.inf))
    nobody.save(saved)
    assert load_decision(saved) == nobody


def test_the_file_holds_no_row(saved):
    text = saved.read_text("utf-8")
    assert "person" not in text
    assert not any(repr(value) in text for value in ROWS.signal)


def test_format_version_1_opens_and_gives_the_same_probabilities():
    """The samples stand for users' files: never write them again."""
    decision = load_decision(SAMPLES / "decision_v1.json")
    rows = pd.read_csv(SAMPLES / "decision_v1.csv")
    scored = decision.apply(rows.drop(columns=["probability", "flagged"]))
    assert decision.model.trees
    assert scored.probability.to_numpy() == pytest.approx(rows.probability, rel=1e-6)
    assert scored.flagged.tolist() == rows.flagged.tolist()


def test_the_documented_formula_gives_the_probabilities(decision):
    model = replace(decision.model, trees="")
    data, X = model.to_data(), []
    for encoding in data["encodings"]:
        column = WEEK[encoding["column"]]
        if encoding["kind"] == "curve":
            X.append(np.interp(column, encoding["knots"], encoding["heights"]))
        else:
            X += [column == term for term in encoding["terms"]]
    by_hand = expit(data["intercept"] + np.dot(data["weights"], X))
    assert model.probability(WEEK) == pytest.approx(by_hand, rel=1e-5)


def test_a_stored_age_runs_in_days_to_the_other_date():
    age = {"kind": "curve", "column": "opened", "part": "age", "until": "sold"}
    curve = {"knots": [0, 10], "heights": [0, 1], "fill": 0.9, "marks_gaps": False}
    line = {"intercept": 0.0, "weights": [1.0], "trees": "", "tree_weight": 0.0}
    model = Model.from_data({"encodings": [age | curve], **line})
    opened = pd.to_datetime(["2024-01-01 12:00", None])
    rows = pd.DataFrame({"opened": opened, "sold": pd.Timestamp("2024-01-04")})
    assert model.probability(rows) == pytest.approx(expit([0.25, 0.9]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "damaged, or is not a saved decision"),
        (lambda text: "", "damaged, or is not a saved decision"),
        (lambda text: "[1]", "damaged, or is not a saved decision"),
        (lambda text: text.replace('"fn_cost": 20', '"fn_cost": 21'), "has changed"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer release"),
    ],
)
def test_a_damaged_or_newer_file_is_named(saved, damage, message):
    saved.write_text(damage(saved.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=message):
        load_decision(saved)


def test_other_spacing_and_line_ends_do_no_harm(decision, saved):
    text = json.dumps(json.loads(saved.read_bytes()), indent=4, sort_keys=True)
    saved.write_text(text, "utf-8-sig", newline="\r\n")
    assert load_decision(saved) == decision


def test_a_failed_save_leaves_the_old_file_whole(decision, saved, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        replace(decision, made_on="later").save(saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


def test_rows_come_back_as_they_came(decision, tmp_path):
    week = WEEK.sample(frac=1, random_state=0).assign(share="81.2%", flagged="mine")
    week["shop"] = week.shop.str.upper()
    scored = decision.apply(week)
    own = scored.iloc[:, 3:].rename(columns={"flagged (yours)": "flagged"})
    pd.testing.assert_frame_equal(own, week)
    assert scored.sort_index().probability.equals(decision.apply(WEEK).probability)
    assert scored.reasons[scored.flagged].str.startswith("signal").all()
    assert scored.reasons[~scored.flagged].eq("").all()

    week.to_csv(tmp_path / "week.csv", index=False)
    from_file = decision.apply(tmp_path / "week.csv")
    assert from_file.probability.to_numpy() == pytest.approx(scored.probability)
    assert (
        from_file[["shop", "share"]].values.tolist()
        == week[["shop", "share"]].values.tolist()
    )


def test_one_row_gets_the_probability_that_it_gets_among_others(decision):
    alone = [decision.apply(WEEK[k : k + 1]).probability.item() for k in range(5)]
    assert alone == decision.apply(WEEK).probability[:5].tolist()


def test_a_failed_verdict_is_remembered(decision, saved):
    replace(decision, verdict=Verdict("Do not deploy.", ("A leak.",))).save(saved)
    with pytest.warns(DecisionWarning, match="Do not deploy. A leak."):
        load_decision(saved).apply(WEEK)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"signal": np.nan}, "'signal' is empty in 100%"),
        ({"signal": 0.0}, "'signal' has shifted"),
        ({"signal": WEEK.signal / 1000}, "'signal' seems to be in another unit"),
        ({"amount": WEEK.amount * 100}, "'amount' seems to be in another unit"),
        ({"amount": -WEEK.amount}, "'amount' has shifted"),
        ({"shop": "nord"}, "'shop' holds new categories in 100% .* 'nord'"),
    ],
)
def test_broken_rows_are_refused_unless_forced(decision, change, message):
    broken = WEEK.assign(**change)
    with pytest.raises(InputError, match=message):
        decision.apply(broken)
    with pytest.warns(DecisionWarning, match=message):
        assert len(decision.apply(broken, force=True)) == len(WEEK)
    assert not decision.check(broken).ok


def test_a_shift_is_scored_with_a_warning(decision):
    with pytest.warns(DecisionWarning, match="shifted.*against a budget of 10%"):
        decision.apply(WEEK.assign(signal=WEEK.signal + 0.8))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"amount": WEEK.amount.mask(WEEK.index % 12 == 0, -999)},
            "'amount' has shifted",
        ),
        (
            {"amount": WEEK.amount.astype(object).mask(WEEK.index == 7, "see note")},
            "'see note'",
        ),
        ({"shop": "web"}, "100% of its values are 'web'"),
    ],
)
def test_a_few_odd_cells_are_named(decision, change, message):
    with pytest.warns(DecisionWarning, match=message):
        decision.apply(WEEK.assign(**change))


def test_yes_and_no_may_arrive_in_another_spelling():
    held, _ = find_terms(pd.Series(["1", "No", "maybe"]), False, ["false", "true"])
    assert held.toarray().tolist() == [[0, 1], [1, 0], [0, 0]]


def test_labels_on_the_alerts_alone_give_no_saving_and_no_false_alarm(decision):
    month = make_rows(3000, seed=2)
    found = decision.check(
        month.assign(fraud=month.fraud.where(decision.apply(month).flagged))
    )
    assert (found.ok, found.evidence) == (True, None)
    assert "mostly alerts" in found.text


def test_labels_add_calibration_and_the_saving(decision):
    month = make_rows(3000, seed=2)
    found, flagged = decision.check(month), decision.apply(month).flagged
    by_hand = np.where(month.fraud == "yes", 20, -1)[flagged].sum() / 3
    baseline = (
        found.evidence.costs["flag nobody"]
        - found.evidence.costs[found.evidence.baseline]
    )
    assert found.ok
    assert found.evidence.saving.estimate == pytest.approx(by_hand - baseline)
    assert decision.check(month.drop(columns="fraud")).evidence is None
    unrelated = decision.check(month.assign(fraud=month.fraud.to_numpy()[::-1]))
    assert unrelated.problems[0] == "The probabilities are too extreme."
    assert "has clearly fallen" in unrelated.problems[1]
