"""The audit finds leaks and identifiers, and lets honest columns be."""

import numpy as np
import pandas as pd
import pytest
from simulated_tables import make_rows, pose

from imbal_helpers.audit import audit_problem
from imbal_helpers.tables import InputError
from imbal_helpers.workflow import lock_test_set

ROWS = make_rows(4000)
Y = ROWS.fraud.eq("yes").to_numpy()
LUCK = np.random.default_rng(1).random(len(Y))
LEAKS = {
    "copy": Y * 1.0,
    "noisy copy": (Y ^ (LUCK < 0.015)) * 1.0,
    "middle of a range": np.where(Y, 4, (LUCK * 2).astype(int) * 6 + LUCK),
    "missing for positives": np.where(Y, np.nan, LUCK),
    "refund for some": ROWS.amount * Y * (LUCK < 0.5),
    "date of chargeback": pd.to_datetime(np.where(Y, LUCK * 1e18, np.nan)),
    "status": pd.Categorical(np.where(Y, "closed", np.where(LUCK < 0.5, "a", "b"))),
    "failed join": np.where(Y & (LUCK < 0.3), np.nan, LUCK),
    "flag for a tenth": Y * (LUCK < 0.1) * 1.0,
    "one of many values": pd.Categorical(np.where(Y & (LUCK < 0.2), "z", ROWS.shop)),
    "beyond an edge": np.where(Y & (LUCK < 0.3), 5 + LUCK, ROWS.amount % 1),
    "below another column": ROWS.amount * np.where(Y & (LUCK < 0.4), 0.8, 1),
    "word for some": [
        f"case {k} {'void' if y and k % 2 else 'ok'}" for k, y in enumerate(Y)
    ],
    "word": [f"case {k} was {'reversed' if y else 'paid'}" for k, y in enumerate(Y)],
}


def audit(rows, **settings):
    problem = pose(rows, **settings)
    return audit_problem(problem, lock_test_set(problem, rng=0), rng=0)


@pytest.mark.parametrize("kind", LEAKS)
def test_leaks_are_found_and_stay_among_the_features(kind):
    found = audit(ROWS.assign(extra=LEAKS[kind]))
    assert found.leaks(found.features) == ["extra"]


@pytest.mark.parametrize("rate", [0.01, 0.05, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_a_strong_honest_feature_is_no_leak(rate, seed):
    found = audit(make_rows(8000, shift=2.5, rate=rate, seed=seed))
    assert found.columns.index[0] == "signal"
    assert found.leaks(found.features) == []


def test_a_trusted_column_is_no_suspect():
    found = audit(ROWS.assign(extra=LEAKS["copy"]), trusted=["EXTRA"])
    assert "extra" in found.features
    assert found.leaks(found.features) == []


def test_a_cost_can_leak_even_if_it_is_no_feature():
    found = audit(ROWS.assign(loss=ROWS.amount * Y), fn_cost="loss", drop=["loss"])
    assert "loss" not in found.features
    assert found.leaks(["loss"]) == ["loss"]


def test_identifiers_and_constants_are_left_out_but_amounts_are_not():
    n = np.arange(len(Y))
    rows = ROWS.assign(
        ticket=n + 5000,
        code=pd.Categorical([f"t{k}" for k in n]),
        customer_id=n // 2 * 977,
        same=1,
        salary=(LUCK * 1e7).round(),
    )
    found = audit(rows)
    assert found.features == ["amount", "salary", "shop", "signal"]
    assert "'customer_id'" in found.notes[0]
    assert audit(rows[["salary", "fraud"]]).features == ["salary"]
    with pytest.raises(InputError, match="No column is left"):
        audit(rows[["ticket", "same", "fraud"]])


def test_a_common_positive_is_queried():
    assert "Most rows are 'no'" in audit(ROWS, positive="no").notes[0]


def test_there_is_never_an_all_clear():
    cases = pd.Categorical([f"c{k}" if y else None for k, y in enumerate(Y)])
    found = audit(ROWS.assign(case=cases))
    assert "case" not in found.features
    assert "'case'" in found.notes[0]
    assert audit(ROWS).notes == [
        "No audit can tell when a value was recorded: only you can."
    ]


def test_counts():
    found = audit(pd.concat([ROWS, ROWS[:100]], ignore_index=True))
    totals = found.parts[["rows", "positives", "duplicate rows"]].sum().tolist()
    assert totals == [4100, Y.sum() + Y[:100].sum(), 100]


def test_a_leak_that_begins_in_the_test_period_is_found():
    rows = ROWS.assign(day=np.arange(len(Y)))
    found = audit(rows.assign(extra=np.where(rows.day >= 3000, Y, LUCK)), time="day")
    assert found.suspicions["extra"].startswith(f"is 1 for {Y[3000:].sum()} of the ")
