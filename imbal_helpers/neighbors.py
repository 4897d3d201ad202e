"""Exact nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike

from ._checks import (
    check_features,
    check_fits_in_memory,
    check_neighbor_count,
    check_width,
)
from ._search import NeighborSearch, neighbors_of_rows
from ._types import Integers


def nearest_neighbors(
    X: ArrayLike, queries: ArrayLike | None = None, *, n_neighbors: int
) -> Integers:
    """Return the numbers of the rows of `X` nearest to each query, nearest first.

    Without `queries`, each row of `X` is a query and is never its own neighbour.
    Distance is Euclidean, so columns should share a scale. Of rows at the same
    distance, the earlier comes first.

    Examples
    --------
    >>> nearest_neighbors([[0], [0], [5], [7]], n_neighbors=2)
    array([[1, 2],
           [0, 2],
           [3, 0],
           [2, 0]])
    """
    X = check_features(X)
    check_neighbor_count(n_neighbors, "n_neighbors", len(X), itself=queries is None)
    if queries is None:
        return neighbors_of_rows(X, np.arange(len(X)), n_neighbors)
    queries = check_features(queries, "queries")
    check_width(queries, X.shape[1], "queries")
    check_fits_in_memory(len(queries), n_neighbors, "n_neighbors")
    return NeighborSearch(X, n_neighbors).nearest(queries)
