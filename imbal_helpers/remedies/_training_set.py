"""What every remedy returns."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from .._checks import check_between, check_fits_in_memory
from .._types import Booleans, Floats, Integers


class TrainingSet(NamedTuple):
    """Float64 rows `X`, 0/1 labels `y`, and `sample_weight` (None if all are 1).

    Examples
    --------
    >>> TrainingSet(np.zeros((4, 1)), np.array([0, 0, 0, 1])).odds
    0.3333333333333333
    """

    X: Floats
    y: Integers
    sample_weight: Floats | None = None

    @property
    def odds(self) -> float:
        """The weight of the positives divided by that of the negatives."""
        negatives, positives = np.bincount(self.y, self.sample_weight, minlength=2)
        return float(positives / negatives)


Remedy: TypeAlias = Callable[..., TrainingSet]


def take_rows(X: Floats, y: Booleans, rows: Integers) -> TrainingSet:
    return TrainingSet(X.take(rows, axis=0), y[rows].astype(np.int64))


def count_new_positives(X: Floats, y: Booleans, ratio: float) -> int:
    """Return how many positives to add for `ratio` positives per negative."""
    n_positives, n_negatives = _count_classes(y, ratio)
    check_fits_in_memory((1 + ratio) * n_negatives, X.shape[1], f"ratio={ratio}")
    return round(ratio * n_negatives) - n_positives


def count_kept_negatives(y: Booleans, ratio: float) -> int:
    """Return how many negatives to keep for `ratio` positives per negative."""
    n_positives, _ = _count_classes(y, ratio)
    n_kept = round(n_positives / ratio)
    if n_kept == 0:
        raise ValueError(
            f"ratio={ratio} would leave no negatives. Ask for at most {n_positives}."
        )
    return n_kept


def _count_classes(y: Booleans, ratio: float) -> tuple[int, int]:
    """Return the numbers of positives and negatives, if `ratio` can be reached."""
    check_between(ratio, "ratio", 0, np.inf)
    n_positives = int(np.count_nonzero(y))
    n_negatives = len(y) - n_positives
    if ratio * n_negatives < n_positives * (1 - 1e-12):
        raise ValueError(
            f"ratio={ratio} is below the {n_positives / n_negatives:.6g} positives "
            "per negative that y already has. Ask for at least that."
        )
    return n_positives, n_negatives
