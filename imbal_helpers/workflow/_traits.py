"""Find the columns that together mark a customer, in a table that has no key.

Two positives then agree on all of them far more often than chance allows.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .._types import Booleans, Floats, Integers

MAX_POSITIVES, MAX_COLUMNS = 700, 30  # that are compared pair by pair
NEAR = 0.05  # two values are near if this share of the rows lies between them
QUICK_SEARCH = 20_000  # rows; more are searched only if the positives point to clumps
LINKS = 3  # in smooth data, linking each row to so many neighbours joins them all


def fixed_traits(positives: pd.DataFrame, rng: np.random.Generator) -> list[str]:
    """Return coarse columns, such as age and tenure, that repeat exactly."""
    sample = positives.iloc[rng.permutation(len(positives))[:MAX_POSITIVES]]
    names = sample.nunique().nlargest(MAX_COLUMNS).index
    if len(names) < 2:
        return []
    a, b = np.triu_indices(len(sample), 1)
    codes = np.array([pd.factorize(sample[name])[0] for name in names], np.int16)
    return list(names[_agreeing(codes[:, a] == codes[:, b], len(sample))])


def measured_traits(X: pd.DataFrame, y: Booleans) -> tuple[list[str], Integers | None]:
    """Return columns, such as height and weight, that nearly repeat, and the clumps."""
    numbers = X.select_dtypes("number")
    sample = numbers[y].iloc[:: y.sum() // MAX_POSITIVES + 1]
    variety = sample.nunique().nlargest(MAX_COLUMNS)
    names = variety.index[variety > len(sample) / 2]
    if len(names) < 2:
        return [], None
    scale = pd.concat([numbers.iloc[:: len(X) // 5000 + 1], sample])
    a, b = np.triu_indices(len(sample), 1)
    ranks = _ranks(sample[names], scale).astype(np.float32)
    apart = np.abs(ranks[:, a] - ranks[:, b])
    chosen = _agreeing(apart < NEAR, len(sample))
    # Correlated columns agree too, but twice the distance takes in twice the pairs.
    widest = apart[chosen].max(axis=0, initial=0)
    is_tight = np.sum(widest < 2 * NEAR) < 1.6 * np.sum(widest < NEAR)
    if not chosen or len(X) > QUICK_SEARCH and not is_tight:
        return [], None
    traits = [name for name in X if name in names[chosen]]
    clumps = _clumps(_ranks(numbers[traits], scale).T)
    return ([], None) if clumps is None else (traits, clumps)


def _agreeing(agrees: Booleans, n_rows: int) -> list[int]:
    """Choose among columns; `agrees` has a row for each, and a place for each pair."""
    agree, n_pairs = agrees.astype(np.float32), agrees.shape[1]
    chance = agree.mean(axis=1).clip(1 / n_pairs)

    def surprise(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
        return np.minimum(seen, n_rows) * np.log(seen.clip(1) / (expected + 1))

    both = np.triu(surprise(agree @ agree.T, n_pairs * np.outer(chance, chance)), 1)
    chosen, best = list(np.unravel_index(both.argmax(), both.shape)), both.max()
    while best > 0:
        alike = agree[:, agree[chosen].all(axis=0)]
        wider = surprise(alike.sum(axis=1), n_pairs * chance[chosen].prod() * chance)
        wider[chosen] = -np.inf
        if wider.max() <= 1.1 * best:
            break
        chosen, best = [*chosen, wider.argmax()], wider.max()
    return sorted(map(int, chosen)) if best > n_rows / 4 else []


def _ranks(rows: pd.DataFrame, scale: pd.DataFrame) -> Floats:
    """Return, column by column, the share of `scale` below each value, or NaN."""
    known = (np.sort(scale[name].dropna().to_numpy(float)) for name in rows)
    return np.array(
        [
            np.interp(rows[name], values, np.linspace(0, 1, len(values)))
            for name, values in zip(rows, known, strict=True)
        ]
    )


def _clumps(points: Floats) -> Integers | None:
    """Number the sets of points that are each other's nearest; a gap links nothing."""
    whole = np.flatnonzero(np.isfinite(points).all(axis=1))
    distinct, first, same = np.unique(
        points[whole], return_index=True, return_inverse=True, axis=0
    )
    if len(distinct) <= LINKS:
        return None
    distances, nearest = KDTree(distinct).query(distinct, k=LINKS + 1)
    # A curve falls into pieces too, but along it the third neighbour is thrice as far.
    if np.median(distances[:, LINKS] / distances[:, 1]) > 2:
        return None
    ends = whole.repeat(LINKS + 1), whole[first[nearest[same]]].ravel()
    links = coo_array((np.ones(len(ends[0]), bool), ends), (len(points),) * 2)
    return connected_components(links, directed=False)[1]
