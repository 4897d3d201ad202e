"""Turn any two labels into the 0/1 that the rest of the package expects."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._checks import check_present, check_vector
from ._types import Integers


def as_binary(y: ArrayLike, *, positive: object) -> Integers:
    """Return 1 where `y` equals `positive`, and 0 for the one other label.

    A missing or third label is refused, since it is usually a typing error.
    To merge several classes on purpose, compare them yourself: ``y == "fraud"``.

    Examples
    --------
    >>> as_binary(["ok", "fraud", "ok"], positive="fraud")
    array([0, 1, 0])
    """
    if pd.api.types.is_list_like(positive):
        raise ValueError(f"positive must be a single label; got {positive!r}.")
    # As objects, so that NumPy does not turn a NaN among strings into "nan".
    given = np.array(y, dtype=object) if isinstance(y, list | tuple) else y
    labels = check_vector(given, "y")
    check_present(labels, "y")
    is_positive = labels == positive
    others = labels[~is_positive]
    if is_positive.any() and (others == others[:1]).all():
        return is_positive.astype(np.int64)
    found = pd.unique(labels)[:10].tolist()
    if not is_positive.any():
        raise ValueError(
            f"positive={positive!r} never occurs in y. Choose from {found}."
        )
    raise ValueError(f"y has more than two labels: {found}. Correct or merge them.")
