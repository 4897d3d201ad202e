"""Settings are checked, splits keep the test set apart, and luck wins no contest."""

import numpy as np
import pandas as pd
import pytest
from simulated_tables import make_rows, pose
from trial_tables import TRIALS, hot_spots

import imbal_helpers as ih
from imbal_helpers.tables import InputError
from imbal_helpers.workflow import (
    Settings,
    choose_candidate,
    lock_test_set,
    make_preprocessor,
    make_problem,
    usable_remedies,
)

ROWS = make_rows()


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["Yes ", "no", "NO"], "YES"),
        (["1.0", "0", "0,0"], 1),
        (["TRUE", "False", "false"], True),
        (["1", "0", "0"], True),
        (["-1", "1", "1"], -1),
    ],
)
def test_labels_in_any_spelling(labels, positive):
    problem = pose(pd.DataFrame({"Fraud": labels}), positive=positive)
    assert problem.y.tolist() == [1, 0, 0]


def with_cell(column, value):
    rows = ROWS.assign(day=np.arange(len(ROWS), dtype=float))
    rows.loc[7, column] = value
    return rows


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (ROWS, {"target": None}, "Set TARGET"),
        (ROWS, {"positive": "y"}, "never occurs.*'no', 'yes'"),
        (ROWS, {"drop": "amont"}, "Did you mean 'amount'"),
        (ROWS, {"trusted": ["signl"]}, "Did you mean 'signal'"),
        (ROWS, {"fn_cost": -1}, "FN_COST must be"),
        (ROWS, {"fp_cost": "shop"}, "must hold numbers"),
        (ROWS, {"fn_cost": "fraud"}, "TARGET cannot also"),
        (ROWS, {"max_alert_rate": 5}, "0.05 for 5%"),
        (ROWS, {"live_rate": 0}, "LIVE_RATE must be"),
        (ROWS, {"time": "shop"}, "must hold dates"),
        (ROWS, {"group": "shop"}, "only 3 values"),
        (ROWS.assign(day=1), {"time": "day"}, "same in every row"),
        (ROWS.assign(fraud="yes"), {}, "Every row"),
        (with_cell("fraud", None), {}, "label.*missing.*line 7"),
        (with_cell("fraud", "maybe"), {}, "two labels.*'maybe' on line 7"),
        (with_cell("day", np.nan), {"time": "day"}, "missing.*line 7"),
        (with_cell("amount", -3), {"fn_cost": "amount"}, "-3 on line 7"),
        (with_cell("amount", np.nan), {"fn_cost": "amount"}, "cost.*line 7"),
        (ROWS[:150], {}, "too few positives"),
        (ROWS, {"live_rate": 1}, "For 1%, write 0.01"),
        (ROWS, {"time": ["a", "b"]}, "one column's name"),
        (with_cell("fraud", "maybe"), {"negative": ["no", "n"]}, "'maybe' on line 7"),
        (ROWS.assign(t=ROWS.fraud.eq("no") * 1), {"time": "t"}, "too few"),
    ],
)
def test_refusals(rows, settings, message):
    with pytest.raises(InputError, match=message):
        lock_test_set(pose(rows, **settings), rng=0)


def all_cuts(split):
    folds = [(split.train[fit], split.train[check]) for fit, check in split.folds]
    return [*split.rounds, *folds]


def test_stratified_split_shares_out_the_positives():
    problem = pose(ROWS)
    split = lock_test_set(problem, rng=0)
    assert sorted([*split.train, *split.test]) == list(range(len(ROWS)))
    assert abs(problem.y[split.test].sum() - problem.y.sum() / 4) < 1
    checked = np.concatenate([check for _, check in split.folds])
    assert sorted(checked) == list(range(len(split.train)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("roles", [["time"], ["group"], ["time", "group"]])
def test_no_cut_mixes_groups_and_the_latest_rows_follow_their_past(roles, seed):
    rng = np.random.default_rng(seed)
    time, group = rng.integers([12, 300], size=(len(ROWS), 2)).T
    rows = ROWS.assign(time=time, group=group)
    settings = {"time": False, "group": False} | {role: role for role in roles}
    split = lock_test_set(pose(rows, **settings), rng=seed)
    tested = np.concatenate([test for _, test in split.rounds])
    assert sorted(tested) == list(range(len(rows)))
    assert "time" not in roles or time[split.train].max() < time[split.test].min()
    for before, after in all_cuts(split):
        assert not set(before) & set(after)
        assert "group" not in roles or not set(group[before]) & set(group[after])


def test_with_enough_positives_the_latest_quarter_is_the_whole_test():
    split = lock_test_set(pose(make_rows(8000).assign(t=np.arange(8000)), time="t"))
    assert [test.tolist() for _, test in split.rounds] == [list(range(6000, 8000))]


def test_settings_as_people_type_them():
    settings = Settings("y", 1, fn_cost="20", max_alert_rate="5%", drop="note")
    assert (settings.fn_cost, settings.max_alert_rate) == (20, 0.05)
    assert settings.drop == ["note"]


def test_several_labels_can_be_listed_on_either_side():
    rows = pd.DataFrame({"fraud": ["never", "late", "Soon", "late"]})
    assert pose(rows, positive=["late", "soon"]).y.tolist() == [0, 1, 1, 1]
    assert pose(rows, positive="soon", negative=["never", "late"]).y.sum() == 1


N, LUCK = np.arange(len(ROWS)), np.random.default_rng(5).random(len(ROWS))


def days(start, span):
    return pd.Timestamp(start) + pd.to_timedelta((LUCK * span).astype(int), "D")


@pytest.mark.parametrize(
    ("name", "values", "is_time"),
    [
        ("created", days("2023-01-01", 700), True),
        ("Jahr", 2019 + (LUCK * 4).astype(int), True),
        ("period", 202301 + (LUCK * 12).astype(int), True),
        ("week", (LUCK * 100).astype(int), True),
        ("entry", 500 + 7 * N + N % 3, True),
        ("entry", 90_000 - N, True),
        ("created_at", 1_700_000_000 + (LUCK * 5e7).round(), True),
        ("salary", 40_000 + (LUCK * 7000).astype(int), False),
        ("day_number", (LUCK * 700).astype(int), True),
        ("date", days("2023-01-01", 700).where(N % 5 > 0), True),
        ("date", days("2023-01-01", 700).where(N > 0, pd.Timestamp("1900")), True),
        ("income", np.sort(np.exp(10 + ROWS.signal.to_numpy())).round(), False),
        ("d", days("1940-01-01", 24_000), False),
        ("DateOfBirth", days("2000-01-01", 700), False),
        ("year built", 1990 + (LUCK * 30).astype(int), False),
        ("month", 1 + (LUCK * 12).astype(int), False),
        ("hours per week", (LUCK * 80).astype(int), False),
        ("age", np.sort(LUCK * 60).astype(int), False),
    ],
)
def test_the_order_in_time_is_recognised_and_can_be_overruled(name, values, is_time):
    rows = ROWS.assign(**{name: values})
    assert lock_test_set(pose(rows), rng=0).time == (name if is_time else None)
    for overruled in {"time": False}, {"trusted": [name]}:
        assert lock_test_set(pose(rows, **overruled), rng=0).time is None


def test_of_several_dates_the_row_s_own_is_the_time():
    rows = ROWS.assign(
        joined=days("2010", 4000), sold=days("2023", 300), ends=days("2024", 2000)
    )
    assert lock_test_set(pose(rows), rng=0).time == "sold"


WAIT = pd.to_timedelta(N % 20, "D")
CALLED_BACK = ROWS.fraud.eq("yes").to_numpy() & (N % 8 == 0)


@pytest.mark.parametrize(
    ("name", "wait", "settings", "parts"),
    [
        ("last_login", -20 * WAIT, {}, {"age"}),
        ("account_opened", -200 * WAIT, {}, {"age"}),
        ("manufactured", -200 * WAIT, {}, {"age", "days"}),
        ("closed", WAIT, {}, set()),
        ("contact", -20 * WAIT + pd.to_timedelta(400 * CALLED_BACK, "D"), {}, set()),
        ("closed", WAIT, {"trusted": ["closed"]}, {"age", "days"}),
        ("due_date", WAIT, {}, {"age"}),
        ("overdue_notice", WAIT, {}, set()),
        ("contract_cancelled", WAIT, {}, set()),
        ("transplant_date", WAIT, {}, set()),
        ("expiry", WAIT, {"time": "sold", "drop": ["sold"]}, set()),
        ("born", -1000 * WAIT, {"time": "sold", "drop": ["sold"]}, {"days"}),
    ],
)
def test_a_second_date_gives_only_what_is_known_and_lasts(name, wait, settings, parts):
    sold = days("2023", 700)
    problem = pose(ROWS.assign(sold=sold, **{name: sold + wait}), **settings)
    split = lock_test_set(problem, rng=0)
    X = problem.rows[problem.columns]
    prepare = make_preprocessor(X, time=split.time, withheld=split.withheld).fit(X)
    used = {each.part for each in prepare.encodings_ if each.column == name}
    assert split.time == "sold"
    assert used - {"weekday", "hour"} == parts
    assert (f"'{name}'" in split.assumptions[0]) == (not parts)


def test_no_date_of_a_list_of_customers_is_the_time():
    fraud = np.where(N % np.where(LUCK < 0.2, 4, 25) == 0, "yes", "no")
    joined = days("2016", 2900)[::-1]
    rows = ROWS.assign(fraud=fraud, last_login=days("2024", 200), joined=joined)
    assert lock_test_set(pose(rows), rng=0).time is None


def test_outcomes_that_thin_out_at_the_end_are_queried():
    rows = ROWS.assign(date=days("2023", 700), fraud=np.where(N % 9, "no", "yes"))
    unripe = rows.assign(fraud=rows.fraud.mask(LUCK > 0.88, "no"))
    for table, is_queried in (rows, False), (unripe, True):
        about_time, _ = lock_test_set(pose(table), rng=0).assumptions
        assert ("not yet known" in about_time) == is_queried


@pytest.mark.parametrize(
    ("name", "risky", "is_time"),
    [
        ("signup_date", LUCK > 0.8, False),
        ("MemberSince", LUCK > 0.6, False),
        ("signup_date", abs(LUCK - 0.5) < 0.1, True),  # a past wave
        ("signup_date", LUCK < 0.2, True),  # or they had longer to turn positive
        ("last_login", LUCK < 0.2, False),
        ("last_updated", abs(LUCK - 0.5) < 0.1, True),
        ("order_date", LUCK > 0.8, True),
    ],
)
def test_a_customer_s_date_is_no_time_if_the_risk_climbs_along_it(name, risky, is_time):
    fraud = np.where(N % np.where(risky, 4, 25) == 0, "yes", "no")
    rows = ROWS.assign(fraud=fraud, **{name: days("2016", 2900)})
    assert lock_test_set(pose(rows), rng=0).time == (name if is_time else None)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("column", ["a measurement", "a batch"])
def test_row_numbers_are_no_time_if_they_follow_a_sorted_feature(column, step):
    x = np.sort(ROWS.signal) if column == "a measurement" else N // 200
    fraud = np.where(N % np.where(0.8 * len(N) < N, 4, 25) == 0, "yes", "no")
    rows = pd.DataFrame({"x": x, "fraud": fraud})[::step].assign(number=N)
    split = lock_test_set(pose(rows), rng=0)
    assert split.time == (None if column == "a measurement" else "number")
    assert split.identifiers == (["number"] if column == "a measurement" else [])


def test_a_name_alone_makes_no_identifier():
    rows = ROWS.assign(mass_index=20 + 10 * LUCK, ref=LUCK, shop_id=N % 100)
    assert lock_test_set(pose(rows), rng=0).identifiers == ["shop_id"]


def test_a_repeating_key_is_a_group_and_a_postcode_is_a_feature():
    risky = np.where(ROWS.fraud == "yes", N % 10, N % 100)
    split = lock_test_set(
        pose(ROWS.assign(postcode=pd.Categorical(risky), user_id=N % 400)), rng=0
    )
    assert (split.keys, split.identifiers) == (["user_id"], ["user_id"])


def test_the_row_numbers_of_a_file_sorted_by_outcome_are_no_time_and_no_feature():
    rows = ROWS.sort_values("fraud").assign(number=N)
    split = lock_test_set(pose(rows), rng=0)
    assert (split.time, split.identifiers) == (None, ["number"])
    assert "'number'" in split.assumptions[0]


@pytest.mark.parametrize(
    "table", ["a text key", "a numeric key", "no key", "coarse traits"]
)
def test_customers_are_recognised_and_can_be_overruled(table):
    draw = TRIALS[f"customers, with {table}"].draw
    rows = draw(np.random.default_rng(0), 4000).drop(columns="p")
    customer = np.random.default_rng(0).permutation(4000) // 10  # its first draw
    split = lock_test_set(make_problem(rows, Settings("y", 1)), rng=0)
    on_both_sides = set(customer[split.test]) & set(customer[split.train])
    assert on_both_sides <= set(customer[:3])  # whose numeric keys are mistyped
    assert lock_test_set(make_problem(rows, Settings("y", 1, group=False))).keys == []


def test_customers_who_are_measured_anew_stay_on_one_side():
    draw = TRIALS["customers, measured anew"].draw
    rows = draw(np.random.default_rng(0), 4000).drop(columns="p")
    customer = np.random.default_rng(0).permutation(4000) // 10  # its first draw
    split = lock_test_set(make_problem(rows, Settings("y", 1)), rng=0)
    seen_before = np.isin(customer[split.test], customer[split.train])
    assert set(split.keys) == {"height", "weight", "pressure", "pulse"}
    assert seen_before.mean() < 0.02  # a random split would give nearly 1


def visits(n, size, wobble, width):
    """Return keyless rows whose risk belongs to customers, and each row's customer."""
    rng = np.random.default_rng(0)
    customer = rng.permutation(n) // size
    traits = rng.normal(size=(n, width))[customer] + rng.normal(0, wobble, (n, width))
    risk = np.where(rng.random(n) < 0.06, 0.5, 0.005)[customer]
    price = np.exp(rng.normal(size=n))  # with its tax, it agrees more than any traits
    rows = pd.DataFrame(traits).add_prefix("m").assign(price=price, tax=price / 5)
    return rows.assign(x=rng.normal(size=n), y=rng.random(n) < risk), customer


@pytest.mark.parametrize(
    "table",
    [(4000, 3, 0.03, 5), (4000, 12, 0.2, 5), (4000, 40, 0.05, 4), (30_000, 12, 0.2, 6)],
    ids=["three visits", "overlapping", "forty visits", "a large table"],
)
def test_a_positive_is_not_tested_on_a_model_that_knows_its_customer(table):
    rows, customer = visits(*table)
    split = lock_test_set(make_problem(rows, Settings("y", True)), rng=0)
    y = rows.y.to_numpy()
    known = [
        np.isin(customer[test[y[test]]], customer[train[y[train]]])
        for train, test in split.rounds
    ]
    assert {name[0] for name in split.keys} == {"m"}
    assert np.concatenate(known).mean() < 0.1  # a random split gives 0.5 to 0.9


def groups_in(X, y):
    rows = pd.DataFrame(X).add_prefix("x").assign(y=y)
    return lock_test_set(make_problem(rows, Settings("y", True)), rng=0).groups


def test_a_large_map_with_hot_spots_holds_no_customers():
    rows = hot_spots(np.random.default_rng(0), 200_000)
    assert groups_in(rows[["east", "north"]], rows.y == 1) is None


def test_a_file_that_is_sorted_by_site_has_no_runs():
    rng, site = np.random.default_rng(0), np.arange(5000) // 625
    y = rng.random(5000) < np.where(site % 4 == 1, 0.2, 0.005)
    assert groups_in(np.c_[site, rng.normal(site % 3, 0.1)], y) is None


def test_positives_that_gather_by_an_interaction_are_no_customers():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 4))
    assert groups_in(X, rng.logistic(size=6000) < 2 * X[:, 0] * X[:, 1] - 4.5) is None


@pytest.mark.parametrize(("spread", "are_customers"), [(0.02, True), (0.15, False)])
def test_a_few_clusters_are_kinds_unless_they_are_near_copies(spread, are_customers):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6000, 4)), np.arange(6000) < 180
    X[y, :3] = rng.normal(size=(5, 3)).repeat(36, 0) + spread * X[y, :3]
    assert (groups_in(X, y) is not None) == are_customers


@pytest.mark.parametrize("order", ["as recorded", "shuffled", "by label", "by value"])
def test_neighbouring_readings_stay_together_only_in_their_own_order(order):
    rng = np.random.default_rng(0)
    slow = pd.DataFrame(rng.normal(size=(5000, 2))).ewm(span=100).mean().to_numpy()
    X = slow[:, :1] + rng.normal(0, 0.02, (5000, 1))
    cause = X[:, 0] if order == "by value" else slow[:, 1]
    y = (cause > np.quantile(cause, 0.92)) & (rng.random(5000) < 0.5)
    keys = {"shuffled": rng.random(5000), "by label": y, "by value": X[:, 0]}
    rows = np.argsort(keys.get(order, np.arange(5000)), kind="stable")
    groups = groups_in(X[rows], y[rows])
    if order == "as recorded":
        assert np.mean(groups[1:] == groups[:-1]) > 0.99
    else:
        assert groups is None


@pytest.mark.parametrize("error", [0, 0.03, 0.3])
def test_measurements_that_follow_each_other_are_no_group(error):
    noise = np.random.default_rng(0).normal(0, error, (3, len(ROWS)))
    rows = ROWS.assign(**{f"twin{k}": ROWS.signal + noise[k] for k in range(3)})
    assert lock_test_set(pose(rows), rng=0).groups is None


@pytest.mark.parametrize("seed", range(3))
def test_columns_that_are_worked_out_from_each_other_are_no_group(seed):
    rng = np.random.default_rng(seed)
    price = np.exp(rng.normal(size=3000))
    total = price * rng.integers(1, 6, 3000)
    y = rng.random(3000) < 1 / (1 + 150 / price**3)
    rows = pd.DataFrame({"price": price, "tax": price / 5, "total": total, "y": y})
    assert lock_test_set(make_problem(rows, Settings("y", True)), rng=0).groups is None


@pytest.mark.parametrize(
    "measure",
    [
        lambda x, y: (20 * x).round(),
        lambda x, y: np.where(0.1 + 0.4 * y > LUCK, np.nan, (20 * x).round()),
        lambda x, y: np.where(0.02 + 0.3 * y > LUCK, 999, (20 * x).round()),
    ],
    ids=["rounded", "empty for positives", "a code for unknown"],
)
def test_a_measurement_is_no_group(measure):
    rows = ROWS.assign(signal=measure(ROWS.signal, ROWS.fraud == "yes"))
    assert lock_test_set(pose(rows), rng=0).groups is None


def test_many_identical_rows_do_not_tilt_the_test_set():
    rows = (
        TRIALS["idle accounts"].draw(np.random.default_rng(0), 4000).drop(columns="p")
    )
    split = lock_test_set(make_problem(rows, Settings("y", 1)), rng=0)
    assert len(split.test) == 1000
    assert abs(rows.y[split.test].sum() - rows.y.sum() / 4) < 1


def test_a_skewed_column_becomes_its_logarithm():
    z = np.random.default_rng(0).normal(size=5000)
    X = pd.DataFrame({"amount": np.exp(3 + 2 * z)})
    assert np.abs(make_preprocessor(X).fit_transform(X)[:, 0] - z).mean() < 0.05


def test_copies_stay_together_under_new_identifiers():
    rows = pd.concat([ROWS, *[ROWS[ROWS.fraud == "yes"]] * 3])
    original = rows.index.to_numpy()
    rows = rows.reset_index(drop=True).reset_index(names="ticket")
    for before, after in all_cuts(lock_test_set(pose(rows), rng=0)):
        assert not set(original[before]) & set(original[after])


def test_rows_alike_by_chance_are_not_copies():
    assert lock_test_set(pose(ROWS[["shop", "fraud"]]), rng=0).groups is None


@pytest.mark.parametrize("kind", ["words", "kanji", "many values", "missing", "hour"])
def test_each_kind_of_column_reaches_the_model(kind):
    rng, y = np.random.default_rng(0), pose(ROWS).y
    filler = rng.integers(30, size=len(y))
    column = {
        "words": [
            f"item {k} is {'Urgent' * t}" for k, t in zip(filler, y, strict=True)
        ],
        "kanji": [f"注文{k}の{'至急' * t}確認" for k, t in zip(filler, y, strict=True)],
        "many values": pd.Categorical(np.where(y, filler % 3, filler + 3).astype(str)),
        "missing": np.where(y, np.nan, filler),
        "hour": pd.to_datetime(24 * filler + 3 * y, unit="h"),
    }[kind]
    X = pd.DataFrame({"x": column})
    plain, prepare = {"plain": ih.no_remedy}, make_preprocessor(X)
    model = ih.LogisticModel(l2=1)
    result = ih.compare_remedies(model, plain, X, y, preprocess=prepare, rng=0)
    assert result.summary().AP["plain"] > 0.95


def test_common_positives_get_no_remedy():
    folds = [(np.arange(8), np.arange(8, 10))]
    assert list(usable_remedies(np.arange(10) % 2, folds)) == ["plain"]


def test_the_costs_decide_which_candidate_wins():
    # One finds half of the positives for sure; the other clears most negatives.
    k = np.arange(2000)
    y = k % 20 == 0
    scores = {"finds": 1.0 * (k % 40 == 0), "clears": 1.0 * (y | (k % 5 == 1))}
    assert choose_candidate(y, scores, fn_cost=1, rng=0)[0] == "finds"
    assert choose_candidate(y, scores, fn_cost=100, rng=0)[0] == "clears"


def test_copies_in_a_group_are_no_extra_evidence():
    y = np.arange(200) % 10 == 0
    a, b = np.random.default_rng(0).normal(size=(2, 200)) + y

    def width(copies):
        groups = np.arange(200).repeat(copies)
        scores = {"a": a[groups], "b": b[groups]}
        _, contests = choose_candidate(y[groups], scores, groups=groups, rng=0)
        return contests.high["b"] - contests.low["b"]

    assert width(9) == pytest.approx(width(1), rel=0.2)


@pytest.mark.parametrize("time", [None, "day"])
def test_oversampled_positives_stay_on_one_side(time):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(6, size=(4000, 5)), columns=list("abcde"))
    rows["y"] = np.arange(4000) % 20 == 0
    rows = pd.concat([rows, rows[rows.y], rows[rows.y]])
    original = rows.index.to_numpy()
    rows = rows.reset_index(drop=True).assign(day=rng.integers(300, size=len(rows)))
    settings = Settings("y", True, time=time, drop=[] if time else ["day"])
    split = lock_test_set(make_problem(rows, settings), rng=0)
    assert set(original[split.train]).isdisjoint(original[split.test])
