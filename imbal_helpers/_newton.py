"""The Newton loop, which fits every linear model in the package."""

import numpy as np

from ._objective import Objective, Point
from ._types import Floats

MAX_STEPS = 1000
FAR = 6.0  # in log-odds, for the row that moves most


def newton(
    objective: Objective, point: Point, tolerance: float
) -> tuple[Point, Floats]:
    """Walk downhill from `point`; return where the walk ends, and the step left."""
    inverse, anchor = objective.inverse_hessian(point), point
    for _ in range(MAX_STEPS):
        step = -inverse @ point.gradient
        if abs(step @ point.gradient) <= tolerance:  # nothing left to gain
            return point, step
        new = objective.at(point.params + step)
        while new.loss > point.loss * (1 + 1e-12):  # the step overshot
            step = step / 2
            new = objective.at(point.params + step)
        # The Hessian is costly, so until the fit has moved far it is only touched up.
        if np.abs(new.margin - anchor.margin).max() > FAR:
            inverse, anchor = objective.inverse_hessian(new), new
        else:
            inverse = touch_up(inverse, step, new.gradient - point.gradient)
        point = new
    raise ValueError("The fit did not settle. Drop near-duplicate columns, or set l2.")


def touch_up(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """Correct an inverse Hessian by the gradient's `change` over a step (BFGS)."""
    bend = step @ change
    if bend <= 0:
        return inverse
    implied = inverse @ change
    half = np.outer(step, (step * (1 + change @ implied / bend) / 2 - implied) / bend)
    return inverse + half + half.T
