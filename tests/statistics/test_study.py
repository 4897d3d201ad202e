"""One call gives a verdict from held-out rows, and a model fitted on all of them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit, logit
from simulated_tables import make_rows
from trial_tables import dates, labelled, noise, young_accounts

import imbal_helpers as ih
from imbal_helpers.study import load_decision, study_scores, study_table
from imbal_helpers.tables import InputError
from imbal_helpers.workflow import (
    Method,
    Settings,
    _fitting,
    lock_test_set,
    make_problem,
)

ROWS, FRAUD = make_rows(1200), Settings("fraud", "yes")
_, Y, P = ih.make_gaussians(3000, positive_rate=0.05, shift=1.2, rng=0)


@pytest.fixture(scope="module")
def study():
    return study_table(ROWS, FRAUD)


def test_the_verdict_says_what_was_tested_assumed_and_relied_on(study):
    n_positives = ROWS.fraud.eq("yes").sum()
    assert study.verdict.deploy
    assert study.evidence.prevalence == pytest.approx(n_positives / 1200)
    for fact in (
        f"on 1,200 rows with {n_positives} positives",
        "After the test, it was refitted on all 1,200 rows",
        "rests mostly on 'signal'",
        "set TIME",
        "set GROUP",
        "SMOTE by",
    ):
        assert fact in study.verdict.text


def test_a_file_and_polars_give_the_same_verdict(study, tmp_path):
    ROWS.iloc[:, ::-1].to_csv(tmp_path / "rows.csv", index=False, sep=";", decimal=",")
    for data in tmp_path / "rows.csv", pl.from_pandas(ROWS):
        assert study_table(data, FRAUD).verdict == study.verdict


def test_no_test_row_reaches_the_model_that_scores_it():
    problem = make_problem(ROWS, FRAUD)
    split = lock_test_set(problem, rng=0)
    altered = ROWS.copy()
    altered.loc[split.test, "signal"] = 9.0
    altered.loc[split.test[:50], "fraud"] = "yes"
    first, second = (
        Method(make_problem(rows, FRAUD), split, ["shop", "signal"], rng=0).fit(
            [split.train]
        )[0]
        for rows in (ROWS, altered)
    )
    assert first.model == second.model


def test_a_large_table_is_sampled_for_fitting_and_whole_in_the_figures(monkeypatch):
    monkeypatch.setattr(_fitting, "MIN_NEGATIVES", 1000)
    X, y, p = ih.make_gaussians(30_000, positive_rate=0.003, n_features=2, rng=0)
    rows = pd.DataFrame(X, columns=["a", "b"]).assign(y=y)
    large = study_table(rows, Settings("y", 1))
    assert len(large.fit.rows) < 2500
    assert y[large.fit.rows].sum() == y.sum()
    assert (large.evidence.n_rows, large.evidence.prevalence) == (30_000, y.mean())
    assert large.decision.model.probability(rows).mean() == pytest.approx(
        p.mean(), rel=0.25
    )


def test_a_very_rare_live_rate_keeps_the_highest_probabilities():
    rows = pd.DataFrame({"output": P, "y": Y})
    found = study_scores(rows, Settings("y", 1, live_rate=1e-4), score="output")
    truth = ih.adjust_prior(P, source_rate=0.05, target_rate=1e-4)
    top = np.quantile(P, 0.99) < P
    ratio = found.decision.model.probability(rows)[top] / truth[top]
    assert 0.5 < np.median(ratio) < 2


def test_a_nearly_perfect_model_is_queried_until_its_columns_are_trusted():
    X = np.random.default_rng(0).normal(size=(1200, 2))
    rows = pd.DataFrame(X, columns=["a", "b"]).assign(y=X.sum(axis=1) > 2)
    assert "nearly perfect" in study_table(rows, Settings("y", True)).verdict.reasons[0]
    assert study_table(rows, Settings("y", True, trusted=["a", "b"])).verdict.deploy


@pytest.mark.parametrize(
    ("score", "finding"),
    [
        (P, "show no clear error"),
        (ih.correct_odds(P, 1 / 20), "not calibrated, being too high"),
        (100 * logit(P), "not probabilities"),
        (600 - 40 * logit(P), " down."),
    ],
)
def test_any_score_is_judged_and_repaired(score, finding):
    rows = pd.DataFrame({"output": score, "y": Y})
    found = study_scores(rows, Settings("y", 1), score="Output")
    repaired = found.decision.apply(rows).probability.to_numpy()
    assert found.verdict.deploy
    assert finding in found.verdict.text
    assert np.abs(repaired - P).mean() < 0.015
    assert (np.diff(repaired[P.argsort()]) >= -1e-12).all()
    with pytest.raises(InputError, match="score in 'output' must be .* on row 1"):
        found.decision.apply(pd.DataFrame({"output": [score[0], np.nan], "id": [1, 2]}))


def test_scores_that_are_noise_are_not_deployed():
    rows = pd.DataFrame({"output": P[::-1], "y": Y})
    assert not study_scores(rows, Settings("y", 1), score="output").verdict.deploy


def test_a_rule_on_young_accounts_holds_years_later(tmp_path):
    rows = young_accounts(np.random.default_rng(0), 6000).drop(columns="p")
    decision = study_table(rows, Settings("y", 1)).decision
    decision.save(tmp_path / "decision.json")
    wait = pd.Timedelta(weeks=150)
    later = rows.assign(date=rows.date + wait, opened=rows.opened + wait)
    now = decision.apply(rows)
    then = load_decision(tmp_path / "decision.json").apply(later)
    is_young = (rows.date - rows.opened).dt.days < 30
    assert then.probability.tolist() == now.probability.tolist()
    assert now.probability[is_young].mean() > 4 * now.probability[~is_young].mean()


@pytest.mark.parametrize("ends", [False, True])
def test_a_signal_that_has_just_ended_is_not_averaged_away(ends):
    rng = np.random.default_rng(0)
    X = noise(rng, 20_000).assign(date=dates(rng, 20_000))
    is_over = ends & (X.date > X.date.quantile(0.87))
    rows = labelled(rng, X, np.where(is_over, 0.03, expit(-4.6 + 1.8 * X.x0)))
    study = study_table(rows.drop(columns="p"), Settings("y", 1))
    assert study.verdict.deploy != ends
    assert ("very latest rows" in study.verdict.text) == ends


@pytest.mark.parametrize("placeholder", ["9999-12-31", "0001-01-01"])
def test_a_placeholder_date_does_not_stop_a_study(placeholder):
    rows = young_accounts(np.random.default_rng(0), 3000).drop(columns="p")
    rows["born"] = (rows.opened - pd.to_timedelta(5 * rows.index, "D")).astype("str")
    rows.loc[7, "born"] = placeholder
    decision = study_table(rows, Settings("y", 1)).decision
    assert decision.apply(rows, force=True).probability.between(0, 1).all()


def test_check_allows_for_runs_of_rows():
    def log(seed, n):
        rng = np.random.default_rng(seed)
        slow = noise(rng, n + 500, 2).ewm(span=100).mean()[500:] * 10
        rows = slow[["x0"]].assign(shock=rng.normal(size=n))
        return labelled(rng, rows, expit(-5 + 1.5 * rows.shock + 1.5 * slow.x1))

    study = study_table(log(0, 8000).drop(columns="p"), Settings("y", 1))
    checks = [study.decision.check(log(seed, 3000)) for seed in range(1, 41)]
    assert "Neighbouring rows were kept together" in study.verdict.text
    assert sum(not check.ok for check in checks) <= 2
