"""Find the columns that together mark a customer, in a table that has no key.

Two positives then agree on all of them far more often than chance allows.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from .._types import Booleans, Floats, Integers

MAX_COLUMNS, MAX_FIXED, MAX_MEASURED = 30, 700, 3000  # columns and positives to pair
MAX_ROWS, MAX_TRAITS = 20_000, 8  # rows of each class, and columns, to find neighbours
MIN_VALUES = 20  # in a measurement
NEAR = 0.15, 0.03  # two values are near if such a share of the rows lies between them
TRIES = 3  # sets of columns, for each of these
SIZES = 2, 4, 8, 16, 32, 64  # how many rows count as the nearest
LARGEST_SIZE = 0.005  # of the rows; a wider cluster is a place that new rows will share
FEW = 20  # clusters of positives
MAP = 3  # columns, at most, in which risky places lie
COPIES = 0.02  # a cluster that spans a smaller share of the rows is one customer
REGIONS = 10, 30  # enough for an interval; so few that a border seldom cuts a customer


class Customer(NamedTuple):
    size: int  # about how many rows lie together
    width: float  # and how far apart


def fixed_traits(positives: pd.DataFrame, rng: np.random.Generator) -> list[str]:
    """Return coarse columns, such as age and tenure, that repeat exactly."""
    sample = positives.iloc[rng.permutation(len(positives))[:MAX_FIXED]]
    names = sample.nunique().nlargest(MAX_COLUMNS).index
    if len(names) < 2:
        return []
    codes = np.array([pd.factorize(sample[name])[0] for name in names])
    chosen, surprise = _agreeing(_near_pairs(codes, 0), len(sample))
    return list(names[sorted(chosen)]) if surprise > 0.25 else []


def measured_traits(
    X: pd.DataFrame, y: Booleans, rng: np.random.Generator
) -> tuple[Integers | None, list[str]]:
    """Return each row's region, and the columns, such as height, that nearly repeat.

    Customers may overlap too much to be told apart, but a region holds them whole.
    """
    some = [rng.permutation(np.flatnonzero(rows))[:MAX_ROWS] for rows in (y, ~y)]
    rows = rng.permutation(np.concatenate(some))  # so that no class wins the ties
    sample = X.iloc[rows].select_dtypes("number")
    variety = sample[y[rows]].nunique().nlargest(MAX_COLUMNS)
    names = variety.index[variety >= MIN_VALUES]
    if len(names) < 2:
        return None, []
    ranks = _ranks(sample[names], sample)
    positives = ranks[:, y[rows]][:, :MAX_MEASURED]
    for within in NEAR:
        near = _near_pairs(positives, within)
        for _ in range(TRIES):
            chosen, surprise = _agreeing(near, positives.shape[1])
            if surprise < 0.1:
                break
            chosen = chosen[:MAX_TRAITS]
            if customer := _usual_customer(ranks[chosen].T, y[rows]):
                traits = [name for name in X if name in names[chosen]]
                points = _ranks(X[traits], sample).T
                if len(traits) > MAP or not _are_places(points, y, customer.size):
                    return _regions(points, y, customer.width), traits
            near[chosen] = 0  # correlated columns agree too, and may hide the traits
    return None, []


def _near_pairs(columns: np.ndarray, within: float) -> np.ndarray:
    """Return, for each column, a bit for each pair of rows, 64 to a number."""
    distances = (pdist(column[:, None], "cityblock") for column in columns)
    bits = np.array([np.packbits(apart <= within) for apart in distances])
    return np.pad(bits, [(0, 0), (0, -bits.shape[1] % 8)]).view(np.uint64)


def _agreeing(near: np.ndarray, n_rows: int) -> tuple[list[int], float]:
    """Choose columns in which the same pairs are `near`; give the surprise per row."""
    n_pairs = n_rows * (n_rows - 1) / 2
    chance = np.bitwise_count(near).sum(axis=1).clip(1) / n_pairs

    def surprise_with(chosen: list[int]) -> Floats:
        seen = np.bitwise_count(near & np.bitwise_and.reduce(near[chosen])).sum(axis=1)
        expected = n_pairs * chance[chosen].prod() * chance
        surprise = np.minimum(seen / n_rows, 1) * np.log(seen.clip(1) / (expected + 1))
        by_luck = seen[chosen[0]] * chance
        surprise[seen < by_luck + 4 * np.sqrt(by_luck * (1 - chance))] = 0
        surprise[chosen] = 0
        return surprise

    chosen, best = [max(range(len(near)), key=lambda k: surprise_with([k]).max())], 0.0
    while (wider := surprise_with(chosen)).max() > 1.1 * best:
        chosen, best = [*chosen, int(wider.argmax())], wider.max()
    return chosen, best


def _ranks(rows: pd.DataFrame, scale: pd.DataFrame) -> Floats:
    """Return, column by column, the share of `scale` below each value, or NaN."""
    known = (np.sort(scale[name].dropna().to_numpy(float)) for name in rows)
    return np.array(
        [
            np.interp(rows[name], values, np.linspace(0, 1, len(values)))
            for name, values in zip(rows, known, strict=True)
        ]
    )


def _usual_customer(points: Floats, y: Booleans) -> Customer | None:
    """Describe one customer's rows, if there seem to be customers.

    There are if the rows nearest to a positive are positive too, and those beyond not.
    """
    whole = np.isfinite(points).all(axis=1)
    points, y = points[whole], y[whole]
    sizes = [size for size in SIZES if size <= LARGEST_SIZE * len(y)]
    if not sizes or y.all() or not y.any():
        return None
    # A real effect gathers positives too, so only what a smooth model misses counts.
    terms = PolynomialFeatures(2).fit_transform(ndtri(points.clip(0.001, 0.999)))
    smooth = LogisticRegression(solver="newton-cholesky").fit(terms, y)
    tree, asked = KDTree(points), np.flatnonzero(y)[:MAX_MEASURED]
    distances, nearest = tree.query(points[asked], 8 * sizes[-1] + 1)
    seen, expected = (
        (value[nearest] * (nearest != asked[:, None])).cumsum(axis=1)
        for value in (y, smooth.predict_proba(terms)[:, 1])
    )
    for size in sizes:
        # The rows beyond show how far off the smooth model is in these parts.
        beyond = [np.sum(n[:, 8 * size] - n[:, 4 * size]) + 1 for n in (seen, expected)]
        chance = expected[:, size].sum() * max(0.5, beyond[0] / beyond[1])
        pairs = seen[:, size]  # each is met from both ends, which doubles the variance
        if pairs.sum() > 1.3 * chance + 4 * np.sqrt(2 * chance + 1):
            width = float(np.median(distances[:, size].repeat(pairs)))
            few = np.average(seen[:, 4 * size], weights=pairs) > y.sum() / FEW
            is_kind = few and _are_kinds(tree, y, asked.repeat(pairs), size, width)
            return None if is_kind else Customer(size, width)
    return None


def _are_kinds(
    tree: KDTree, y: Booleans, gathered: Integers, size: int, width: float
) -> bool:
    """Kinds of positive come again: tighter than the negatives, but no near copies."""
    usual = tree.query(tree.data[~y][:MAX_FIXED], [size + 1])[0]
    spans = KDTree(tree.data[y]).query(
        tree.data[gathered[::size]], [y.sum() // FEW + 2]
    )
    return bool(width < np.quantile(usual, 0.05) and np.median(spans[0]) > COPIES)


def _are_places(points: Floats, y: Booleans, size: int) -> bool:
    """Risky places, as on a map, gather positives although the rows lie evenly."""
    whole = np.isfinite(points).all(axis=1)
    points, y = points[whole], y[whole]

    def spacing(tree: KDTree, rows: Booleans) -> float:
        asked = tree.data[rows][:: rows.sum() // MAX_MEASURED + 1]
        near, far = tree.query(asked, [size + 1, 8 * size])[0].T
        return float(np.median(near / far.clip(1e-9)))

    # Columns that are shuffled, each on its own, show what "evenly" gives.
    even = spacing(KDTree(np.random.default_rng(0).permuted(points, axis=0)), ~y)
    tree = KDTree(points)
    return spacing(tree, ~y) > 0.97 * even and spacing(tree, y) > 0.8 * even


def _regions(points: Floats, y: Booleans, width: float) -> Integers:
    """Cluster the positives, and put each row with its nearest positive."""
    points = np.nan_to_num(points, nan=0.5)
    nearest = KDTree(points).query(points, 4, eps=1)[1].T
    for _ in range(10):  # a customer's rows draw together, so no border parts them
        points = points[nearest].mean(axis=0)
    positives = points[y][:: y.sum() // MAX_MEASURED + 1]
    merges = linkage(positives, "average")
    # A border between two parts of one customer would leak.
    apart = 1 + np.sum(merges[:, 2] > 4 * width)
    region = fcluster(merges, np.clip(apart, *REGIONS), "maxclust")
    return pd.factorize(region[KDTree(positives).query(points)[1]])[0]
