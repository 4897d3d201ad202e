"""Prepare columns of every kind for a model, and choose among the models."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    StandardScaler,
    TargetEncoder,
)
from tqdm import tqdm

from .._types import Floats, Integers, Seed
from ..metrics import average_precision
from ..remedies import Remedy, class_weight, no_remedy, random_undersample, smote
from ..uncertainty import Interval, average_precision_difference, bootstrap_interval

MAX_LEVELS, MAX_WORDS = 12, 40
# Room for the 0/1 columns of categories, and as much for words: time and memory.
MAX_NEW_COLUMNS, MAX_NEW_CELLS = 120, 8_000_000
MAX_ROWS_FOR_SLOW_REMEDIES = 50_000
_WORD = r"[ぁ-鿿]|[^\Wぁ-鿿]+"  # in Japanese and Chinese, each character


def make_preprocessor(X: pd.DataFrame) -> ColumnTransformer:
    """Return an unfitted transformer that turns columns like those of `X` to numbers.

    A missing number becomes the median, and a 0/1 column says so. A date gives its
    moment, weekday and hour. A ``category`` gives a 0/1 column for each value, or,
    if it has many, the cross-fitted log-odds of a positive. Other text gives a 0/1
    column for each of its most telling words.

    Examples
    --------
    >>> X = pd.DataFrame({"age": [20, None, 40], "city": pd.Categorical([*"aba"])})
    >>> make_preprocessor(X).fit_transform(X).shape
    (3, 4)
    """
    numbers = list(X.select_dtypes(["number", "bool"]))
    dates = list(X.select_dtypes("datetime"))
    categories = list(X.select_dtypes("category"))
    texts = [name for name in X if name not in numbers + dates + categories]
    room = min(MAX_NEW_COLUMNS, MAX_NEW_CELLS // len(X))
    max_levels = min(MAX_LEVELS, max(2, room // max(len(categories), 1)))
    few = [name for name in categories if X[name].nunique() <= max_levels]
    many = [name for name in categories if name not in few]
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    n_words = min(MAX_WORDS, max(5, room // max(len(texts), 1)))
    steps = [
        ("numbers", _numbers(), numbers),
        ("dates", make_pipeline(FunctionTransformer(_date_parts), _numbers()), dates),
        ("few values", make_pipeline(FunctionTransformer(_strings), one_hot), few),
        ("many values", _log_odds_by_value(), many),
        *((f"text {k}", _words(n_words), name) for k, name in enumerate(texts)),
    ]
    return ColumnTransformer(steps, sparse_threshold=0)


def _numbers() -> Pipeline:
    fill = SimpleImputer(
        strategy="median", add_indicator=True, keep_empty_features=True
    )
    return make_pipeline(fill, StandardScaler())


def _log_odds_by_value() -> Pipeline:
    folds = StratifiedKFold(shuffle=True, random_state=0)
    # Heavy smoothing, because a value with a few rows rarely holds any positive.
    rates = TargetEncoder(target_type="binary", smooth=50, cv=folds)
    return make_pipeline(
        FunctionTransformer(_strings),
        rates,
        FunctionTransformer(_log_odds),
        StandardScaler(with_std=False),
    )


def _words(n_words: int) -> Pipeline:
    present = HashingVectorizer(
        token_pattern=_WORD, n_features=2**18, binary=True, norm=None
    )
    return make_pipeline(
        FunctionTransformer(_strings), present, SelectKBest(chi2, k=n_words)
    )


def _strings(X: pd.DataFrame) -> pd.DataFrame:
    return X.astype(object).fillna("")


def _log_odds(rates: Floats) -> Floats:
    return logit(np.clip(rates, 1e-6, 1 - 1e-6))


def _date_parts(X: pd.DataFrame) -> Floats:
    parts = [
        part
        for _, date in X.items()
        for part in (
            (date - pd.Timestamp(0)).dt.days,
            date.dt.day_of_week,
            date.dt.hour,
        )
    ]
    return np.column_stack(parts).astype(float)


def usable_remedies(
    y: Integers, folds: list[tuple[Integers, Integers]]
) -> dict[str, Remedy]:
    """Return the remedies worth trying: none if a fold's positives are not rare.

    Above 50,000 rows only undersampling is tried: SMOTE doubles the table, and weights
    slow scikit-learn's boosting down several times.

    Examples
    --------
    >>> y = np.arange(100) % 10 == 0
    >>> list(usable_remedies(y, [(np.arange(80), np.arange(80, 100))]))
    ['plain', 'undersampled', 'weighted', 'SMOTE']
    """
    remedies: dict[str, Remedy] = {"plain": no_remedy}
    if max(y.mean(), *(y[fit].mean() for fit, _ in folds)) < 0.4:
        remedies["undersampled"] = random_undersample
        if len(y) <= MAX_ROWS_FOR_SLOW_REMEDIES:
            remedies |= {"weighted": class_weight, "SMOTE": smote}
    return remedies


def choose_candidate(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike],
    *,
    groups: ArrayLike | None = None,
    rng: Seed = None,
) -> tuple[str, pd.DataFrame]:
    """Keep the first of `scores` until a later one has a clearly higher AP.

    Return the winner's name and a table of the contests. "Clearly" means that the
    99% interval of the paired difference lies above zero: with many challengers, one
    of them would too often pass a 95% interval by luck.

    Examples
    --------
    >>> y = np.arange(100) % 10 == 0
    >>> choose_candidate(y, {"nothing": 0 * y, "a": y, "b": 2 * y}, rng=0)[0]
    'a'
    """
    rng = np.random.default_rng(rng)
    best, *challengers = scores
    contests = {best: [average_precision(y_true, scores[best]), "", *[np.nan] * 3]}
    for name in tqdm(challengers, "Choosing", unit="model", leave=False, delay=2):
        gain = _gain(y_true, scores[name], scores[best], groups, rng)
        contests[name] = [average_precision(y_true, scores[name]), best, *gain]
        if gain.low > 0:
            best = name
    headings = ["AP", "against", "gain", "low", "high"]
    return best, pd.DataFrame.from_dict(contests, orient="index", columns=headings)


def _gain(
    y: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    groups: ArrayLike | None,
    rng: np.random.Generator,
) -> Interval:
    def difference(y: Integers, a: Floats, b: Floats) -> float:
        one_class = y.min() == y.max()
        return 0 if one_class else average_precision(y, a) - average_precision(y, b)

    n_resamples = int(np.clip(20_000_000 // np.size(y), 200, 1000))
    how: dict[str, Any] = {"n_resamples": n_resamples, "confidence": 0.99, "rng": rng}
    if groups is None:
        return average_precision_difference(y, a, b, **how)
    return bootstrap_interval(difference, y, a, b, groups=groups, **how)
