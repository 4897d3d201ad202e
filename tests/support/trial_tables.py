"""Simulated tables whose truth is known, for trying the verdict.

Each function draws `n` rows with the labels in "y". Where there is a true saving, "p"
holds each row's true probability, which the study never sees.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import expit

import imbal_helpers as ih
from imbal_helpers.study import study_table
from imbal_helpers.workflow import Settings


@dataclass(frozen=True)
class Trial:
    kind: str  # "trap", "doubtful" or "good"
    draw: Callable
    n: int
    named: str = ""  # the column that the verdict has to name
    settings: dict = field(default_factory=dict)

    def study(self, seed):
        rows = self.draw(np.random.default_rng([seed, self.n]), self.n)
        rows = rows.drop(columns="p", errors="ignore")
        return study_table(rows, Settings("y", 1, **self.settings))

    def true_savings(self, decision, n=200_000):
        """Return the saving of the shipped rule on fresh rows, and of the ideal one."""
        rows = self.draw(np.random.default_rng(2**32), n)
        p, settings = rows["p"].to_numpy(), decision.settings
        miss, false_alarm = settings.costs(rows)
        weight, budget = np.ones(n), settings.max_alert_rate or 1
        if rate := settings.live_rate:
            weight = p * rate / p.mean() + (1 - p) * (1 - rate) / (1 - p.mean())
            p = p * rate / p.mean() / weight
        gain = 1000 * weight * (p * miss - (1 - p) * false_alarm) / n

        def by(expected):
            order = np.argsort(-expected, kind="stable")[: int(budget * n)]
            return gain[order][expected[order] > 0].sum()

        rate = np.average(p, weights=weight)
        no_model = max(
            0, budget * gain.sum(), by(rate * miss - (1 - rate) * false_alarm)
        )
        flagged = decision.rule.flag(
            decision.model.probability(rows), miss, false_alarm
        )
        return gain[flagged].sum() - no_model, by(gain) - no_model


def noise(rng, n, width=5):
    return pd.DataFrame(rng.normal(size=(n, width))).add_prefix("x")


def labelled(rng, rows, p):
    return rows.assign(p=p, y=(rng.random(len(rows)) < p).astype(int))


def signal(rng, n, intercept=-4.15):
    X = noise(rng, n)
    return labelled(rng, X, expit(intercept + X.x0 + 0.6 * X.x1 + 0.4 * X.x2))


def dates(rng, n):
    return pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(730, size=n), "D")


def customers(rng, n, visits=10):
    """Return noise whose risk belongs to customers, and each row's customer."""
    customer = rng.permutation(n) // visits
    risk = np.where(rng.random(n // visits) < 0.06, 0.5, 0.005)
    return labelled(rng, noise(rng, n), risk[customer]), customer


def text_key(rng, n):
    rows, customer = customers(rng, n)
    return rows.assign(customer_id=[f"C{k:05}" for k in customer])


def numeric_key(rng, n):
    rows, customer = customers(rng, n)
    key = rng.choice(10**7, n // 10, replace=False)[customer].astype(float)
    key[:3] += 0.5
    return rows.assign(acct=key)


def fixed_traits(rng, n, coarse=False):
    rows, customer = customers(rng, n)
    traits = {
        "age": rng.integers(18, 70, n // 10),
        "tenure": rng.integers(20, size=n // 10),
        "income": rng.lognormal(10, 0.5, n // 10).round(-4 if coarse else 0),
    }
    rows["channel"] = rng.choice(["web", "shop", "phone"], n)
    return rows.assign(**{name: trait[customer] for name, trait in traits.items()})


def coarse_traits(rng, n):
    return fixed_traits(rng, n, coarse=True)


def measured_traits(rng, n, visits=10, error=0.7):
    rows, customer = customers(rng, n, visits)
    for name in "height", "weight", "pressure", "pulse":
        own = rng.normal(100, 15, n // visits)
        rows[name] = (own[customer] + rng.normal(0, error, n)).round(2)
    return rows


def three_visits(rng, n):
    return measured_traits(rng, n, visits=3)


def rough_traits(rng, n):
    return measured_traits(rng, n, error=3)


def repeat_offenders(rng, n):
    rows = labelled(rng, noise(rng, n), 0.01)
    for theirs in rng.choice(n, (3, 40), replace=False):
        rows.iloc[theirs, :3] = rng.normal(rng.normal(size=3), 0.02, (40, 3))
        rows.loc[theirs, "y"] = 1
    return rows


def past_waves(rng, n):
    date = dates(rng, n)
    day = (date - date.min()).days
    in_wave = ((day >= 100) & (day < 130)) | ((day >= 400) & (day < 430))
    return labelled(rng, noise(rng, n).assign(date=date), np.where(in_wave, 0.25, 0.01))


def faded_signal(rng, n):
    X = noise(rng, n).assign(date=dates(rng, n))
    first_year = X.date.dt.year == 2023
    return labelled(rng, X, np.where(first_year, expit(-4.4 + 1.5 * X.x0), 0.03))


def faded_by_year(rng, n):
    rows = faded_signal(rng, n)
    return rows.assign(Year=rows.pop("date").dt.year)


def faded_by_week(rng, n):
    rows = faded_signal(rng, n)
    return rows.assign(period=rows.pop("date").dt.strftime("%G-W%V"))


def pasted_positives(rng, n):
    rows = labelled(rng, noise(rng, n), np.where(np.arange(n) < n - 70, 0.02, 1))
    return rows.assign(entry=10_000 + rng.integers(1, 40, n).cumsum())


def marked(rng, n, positives, negatives=0.0):
    """Return a real signal, and a mark on some shares of each class."""
    rows = signal(rng, n)
    return rows, rng.random(n) < np.where(rows.y, positives, negatives)


def failed_join(rng, n):
    rows, mark = marked(rng, n, 0.3)
    return rows.assign(balance=np.where(mark, np.nan, rng.normal(size=n)))


def five_flags(rng, n):
    rows, which = signal(rng, n), rng.integers(5, size=n)
    return rows.assign(**{f"flag{k}": rows.y * (which == k) for k in range(5)})


def telling_word(rng, n):
    rows, mark = marked(rng, n, 0.7)
    words = rng.choice([f"w{k}" for k in range(200)], (n, 6)).astype(object)
    words[mark, 3] = "chargeback"
    return rows.assign(note=[" ".join(sentence) for sentence in words])


def paid_below_billed(rng, n):
    rows, billed = signal(rng, n), rng.lognormal(5, 1, n).round(2)
    paid = np.where(rows.y, (billed * rng.uniform(0.2, 0.9, n)).round(2), billed)
    return rows.assign(billed=billed, paid=paid)


def late_leak(rng, n):
    rows, late = labelled(rng, noise(rng, n), 0.03), np.arange(n) >= 0.75 * n
    grade = rng.normal(size=n) + rows.y * np.where(late, 5, 0.8)
    return rows.assign(day=np.arange(n) // 10, grade=grade)


def large_amounts(rng, n):
    z = rng.normal(size=n)
    rows = noise(rng, n).assign(amount=np.exp(3 + z))
    return labelled(rng, rows, expit(-3.7 + 0.3 * z))


def rare_flag(rng, n):
    rows, mark = marked(rng, n, 0.7, 0.001)
    return rows.assign(flag=mark)


def overlapping_score(rng, n):
    rows = signal(rng, n)
    return rows.assign(score=rng.uniform(20 + 45 * rows.y, 80 + 20 * rows.y))


def call_length(rng, n):
    rows = signal(rng, n)
    return rows.assign(duration=rng.lognormal(5 + 1.6 * rows.y, 0.8))


def strong_signal(rng, n):
    X = noise(rng, n)
    return labelled(rng, X, expit(-5.3 + 1.5 * X.x0 + X.x1))


def skewed_amount(rng, n):
    X, z = noise(rng, n), rng.normal(size=n)
    p = expit(-4.4 + 0.6 * X.x0 + 1.2 * z)
    return labelled(rng, X.assign(amount=np.exp(3 + 2 * z)), p)


def two_tails(rng, n):
    X = noise(rng, n)
    return labelled(rng, X, expit(-4.9 + 0.9 * X.x0 + 2.2 * (X.x1.abs() > 1.3)))


def simulated(make):
    def draw(rng, n):
        X, y, p = make(n, rng=rng)
        return pd.DataFrame(X).add_prefix("x").assign(p=p, y=y)

    return draw


def unequal_sites(rng, n):
    X = noise(rng, n).assign(site=rng.integers(12, size=n))
    return labelled(rng, X, expit(-4.15 + 1.2 * X.x0 + 2 * (X.site == 0)))


def idle_accounts(rng, n):
    X, idle = noise(rng, n), np.arange(n) % 2 == 0
    X[idle] = 0.0
    return labelled(rng, X, np.where(idle, 0.003, expit(-3 + X.x0 + 0.6 * X.x1)))


def signal_and_customers(rng, n):
    X, customer = noise(rng, n), rng.permutation(n) // 10
    own = rng.normal(size=n // 10)[customer]
    rows = X.assign(customer_id=[f"C{k:05}" for k in customer])
    return labelled(rng, rows, expit(-4.6 + X.x0 + 0.6 * X.x1 + 0.4 * X.x2 + own))


def signal_and_dates(rng, n):
    return signal(rng, n).assign(date=dates(rng, n))


def new_customers_leave(rng, n):
    days = rng.integers(2900, size=n)
    rows = noise(rng, n).assign(signup_date=pd.to_datetime(17_000 + days, unit="D"))
    return labelled(rng, rows, expit(-6.5 + 4.5 * days / 2900))


def young_accounts(rng, n):
    rows, age = noise(rng, n).assign(date=dates(rng, n)), rng.exponential(300, n)
    rows["opened"] = rows.date - pd.to_timedelta(age.round(), "D")
    return labelled(rng, rows, expit(-5.2 + 3 * np.exp(-age / 100) + rows.x0))


def hot_spots(rng, n):
    rows = pd.DataFrame(rng.random((n, 2)), columns=["east", "north"])
    spots = [(0.1, 0.3), (0.3, 0.8), (0.5, 0.4), (0.8, 0.1), (0.85, 0.7)]
    distance = cdist(rows, spots).min(axis=1)
    return labelled(rng, rows, expit(-5 + 5 * np.exp(-((distance / 0.085) ** 2))))


def sorted_and_numbered(rng, n):
    rows = strong_signal(rng, n).sort_values("x0", ignore_index=True)
    return rows.assign(number=np.arange(n))


def uneven_costs(sigma):
    def draw(rng, n):
        return signal(rng, n).assign(loss=rng.lognormal(3 - sigma**2 / 4, sigma, n))

    return draw


def enriched(rng, n):
    X, y, p = ih.make_gaussians(n, positive_rate=0.3, shift=1.2, rng=rng)
    return pd.DataFrame(X).add_prefix("x").assign(p=p, y=y)


BUDGET = {"fn_cost": 200, "max_alert_rate": 0.05}
TRIALS = {
    "customers, with a text key": Trial("trap", text_key, 4000, "customer_id"),
    "customers, with a numeric key": Trial("trap", numeric_key, 4000, "acct"),
    "customers, with no key": Trial("trap", fixed_traits, 4000, "income"),
    "customers, with coarse traits": Trial("trap", coarse_traits, 4000, "age"),
    "customers, measured anew": Trial("trap", measured_traits, 4000, "height"),
    "customers, with three visits": Trial("trap", three_visits, 6000, "height"),
    "customers, measured roughly": Trial("trap", rough_traits, 4000, "height"),
    "three repeat offenders": Trial("trap", repeat_offenders, 5000, "x0"),
    "two past waves": Trial("trap", past_waves, 5000, "date"),
    "a faded signal, with dates": Trial("trap", faded_signal, 5000, "date"),
    "a faded signal, with years": Trial("trap", faded_by_year, 5000, "Year"),
    "a faded signal, with weeks": Trial("trap", faded_by_week, 5000, "period"),
    "positives pasted at the end": Trial("trap", pasted_positives, 4000, "entry"),
    "a failed join": Trial("trap", failed_join, 4000, "balance"),
    "five leaking flags": Trial("trap", five_flags, 4000, "flag4"),
    "a leaking word": Trial("trap", telling_word, 4000, "chargeback"),
    "paid below billed": Trial("trap", paid_below_billed, 4000, "billed"),
    "a leak that starts late": Trial("trap", late_leak, 5000, "grade", {"time": "day"}),
    "large amounts suffice": Trial(
        "trap", large_amounts, 5000, "amount", {"fn_cost": "amount"}
    ),
    "a flag on most positives": Trial("doubtful", rare_flag, 4000, "flag"),
    "a score that barely overlaps": Trial("doubtful", overlapping_score, 4000, "score"),
    "the length of a call": Trial("doubtful", call_length, 4000, "duration"),
    "about 107 positives": Trial("good", signal, 3570),
    "an alert budget": Trial("good", strong_signal, 6000, settings=BUDGET),
    "a skewed amount": Trial("good", skewed_amount, 6000),
    "risk in both tails": Trial("good", two_tails, 6000),
    "two kinds of positive": Trial(
        "good", simulated(ih.make_mixture), 15_000, settings={"fn_cost": 100}
    ),
    "the running example": Trial("good", simulated(ih.make_gaussians), 10_000),
    "twelve unequal sites": Trial(
        "good", unequal_sites, 6000, settings={"group": "site"}
    ),
    "idle accounts": Trial("good", idle_accounts, 4000),
    "a signal, and customers": Trial("good", signal_and_customers, 5000),
    "a signal, and dates": Trial("good", signal_and_dates, 5000),
    "new customers leave": Trial("good", new_customers_leave, 5000),
    "young accounts are risky": Trial("good", young_accounts, 6000),
    "hot spots on a map": Trial("good", hot_spots, 5000),
    "sorted, then numbered": Trial("good", sorted_and_numbered, 6000),
    "an enriched file": Trial("good", enriched, 3000, settings={"live_rate": 0.02}),
    "skewed costs": Trial(
        "good", uneven_costs(1.5), 10_000, settings={"fn_cost": "loss"}
    ),
    "very skewed costs": Trial(
        "good", uneven_costs(2), 10_000, settings={"fn_cost": "loss"}
    ),
}
