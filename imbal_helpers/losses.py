"""What a linear model pays for one row, with the derivatives that fitting needs.

A row's *margin* is its log-odds, with the sign flipped for negatives, so that
a large margin is always good.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from ._types import Floats


class RowLoss(NamedTuple):
    """Each row's loss `value`, with its `slope` and `curvature` in the margin.

    Examples
    --------
    >>> logistic_loss(np.array([0.0]))
    RowLoss(value=array([0.69314718]), slope=array([-0.5]), curvature=array([0.25]))
    """

    value: Floats
    slope: Floats
    curvature: Floats


def logistic_loss(margin: Floats) -> RowLoss:
    """Return -log p, where p is the probability given to the true class.

    Examples
    --------
    >>> logistic_loss(np.array([-800.0, 800.0])).value
    array([800.,   0.])
    """
    odds = np.exp(-np.abs(margin))  # of the less likely class, so it cannot overflow
    likelier = 1 / (1 + odds)
    rarer = odds * likelier
    return RowLoss(
        value=np.log1p(odds) - np.minimum(margin, 0),
        slope=-np.where(margin > 0, rarer, likelier),
        curvature=rarer * likelier,
    )


def focal_loss(margin: Floats, *, gamma: float = 2.0) -> RowLoss:
    """Return -(1 - p)^gamma log p, which pays little heed to easy rows.

    Examples
    --------
    >>> print(f"{focal_loss(np.array([40.0]), gamma=0.5).value[0]:.4e}")
    8.7565e-27
    """
    right, wrong, log_loss = expit(margin), expit(-margin), -log_expit(margin)
    focus = wrong**gamma
    pull = gamma * right * log_loss + wrong
    bend = gamma * pull + wrong * (1 + gamma - gamma * log_loss)
    return RowLoss(focus * log_loss, -focus * pull, focus * right * bend)
