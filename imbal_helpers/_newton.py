"""The Newton loop, which fits every linear model in the package."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ._types import Booleans, Floats, Numbers
from .losses import RowLoss

MAX_STEPS = 500
TOLERANCE = 1e-15  # the gain still to be had, as a share of the loss at the start
BLOCK_CELLS = 2**17  # so that a block of rows stays in the cache


class Point(NamedTuple):
    """Parameters (the intercept, then the coefficients) and how well they fit."""

    params: Floats
    loss: float
    gradient: Floats
    margin: Floats
    curvature: Floats


@dataclass
class Objective:
    """The weighted sum of the rows' losses, plus ridge * params² / 2."""

    X: Floats
    y: Booleans
    weight: Floats
    ridge: Floats
    row_loss: Callable[[Floats, Booleans], RowLoss]

    def blocks(self) -> list[slice]:
        size = min(max(BLOCK_CELLS // self.X.shape[1], 2048), 8192)
        return [slice(start, start + size) for start in range(0, len(self.y), size)]

    def at(self, params: Floats) -> Point:
        loss, gradient = self.ridge @ params**2 / 2, self.ridge * params
        margin, curvature = np.empty((2, len(self.y)))
        for rows in self.blocks():
            X, weight, sign = self.X[rows], self.weight[rows], 2.0 * self.y[rows] - 1
            margin[rows] = sign * (params[0] + X @ params[1:])
            each = self.row_loss(margin[rows], self.y[rows])
            pull = sign * weight * each.slope
            loss += weight @ each.value
            gradient[0] += pull.sum()
            gradient[1:] += pull @ X
            # Badly misjudged rows are flat, or bend the wrong way under focal loss.
            curvature[rows] = weight * np.maximum(
                each.curvature, 1e-4 * np.abs(each.slope)
            )
        return Point(params, float(loss), gradient, margin, curvature)

    def inverse_hessian(self, point: Point) -> Floats:
        hessian = np.diag(self.ridge)
        for rows in self.blocks():
            root = np.sqrt(point.curvature[rows])
            scaled = self.X[rows] * root[:, None]
            hessian[0, 0] += root @ root
            hessian[0, 1:] += root @ scaled
            hessian[1:, 1:] += scaled.T @ scaled
        hessian[1:, 0] = hessian[0, 1:]
        # A unit diagonal removes the columns' units; the nudge survives duplicates.
        size = np.sqrt(hessian.diagonal())
        size[size == 0] = 1
        units = np.outer(size, size)
        return np.linalg.inv(hessian / units + 1e-14 * np.eye(len(size))) / units


def newton(
    objective: Objective, point: Point, tolerance: float
) -> tuple[Point, Floats]:
    """Walk downhill from `point`; return where the walk ends, and the step left."""
    inverse = objective.inverse_hessian(point)
    for _ in range(MAX_STEPS):
        step = -inverse @ point.gradient
        if abs(step @ point.gradient) <= tolerance:
            return point, step
        # A full step can overshoot, so halve it until the loss falls.
        while (
            not (new := objective.at(point.params + step)).loss
            <= point.loss + 100 * tolerance
        ):
            step = step / 2
        # The Hessian is the costly part, and is worth renewing only after a long step.
        if np.abs(new.margin - point.margin).max() > RENEW:
            inverse = objective.inverse_hessian(new)
        else:
            inverse = refine(inverse, step, new.gradient - point.gradient)
        point = new
    raise ValueError(
        f"The fit did not settle in {MAX_STEPS} steps. Drop near-duplicate columns "
        "of X, or set l2 above zero."
    )


RENEW = 1.0


def refine(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """Correct an inverse Hessian by the gradient's `change` over a step (BFGS)."""
    bend = step @ change
    if bend <= 0:
        return inverse
    implied = inverse @ change
    half = np.outer(step, (step * (1 + change @ implied / bend) / 2 - implied) / bend)
    return inverse + half + half.T


def find_start(objective: Objective) -> tuple[Point, float]:
    """Return a point to start from, and the loss of the model with no features."""
    y, weight = objective.y, objective.weight
    totals: Numbers = np.array([weight @ ~y, weight @ y])
    flat = np.zeros_like(objective.ridge)
    flat[0] = np.log(totals[1] / totals[0])
    flat_loss = (
        totals
        @ objective.row_loss(flat[0] * np.array([-1, 1]), np.array([False, True])).value
    )
    if sample := subsample(objective):
        rough, _ = newton(sample, find_start(sample)[0], 1e-3 * flat_loss)
        point = objective.at(rough.params)
        if point.loss < flat_loss:  # a sample can mislead
            return point, flat_loss
    return objective.at(flat), flat_loss


def subsample(objective: Objective) -> Objective | None:
    """Undersample each class and weigh it back up, if that saves enough."""
    quota = max(len(objective.y) // 16, 20 * len(objective.ridge), 500)
    classes = np.flatnonzero(objective.y), np.flatnonzero(~objective.y)
    kept = [rows[:: len(rows) // quota + 1] for rows in classes]
    rows = np.concatenate(kept)
    if len(rows) > len(objective.y) / 3:
        return None
    weight = objective.weight
    scaled = [
        weight[part] * weight[whole].sum() / weight[part].sum()
        for part, whole in zip(kept, classes, strict=True)
    ]
    X = objective.X[rows]
    # A sample may be separable where the whole is not; a light ridge keeps it finite.
    ridge = objective.ridge + np.append(0, X.var(axis=0)) * scaled[0].mean()
    return replace(
        objective, X=X, y=objective.y[rows], weight=np.concatenate(scaled), ridge=ridge
    )


def minimize(objective: Objective) -> tuple[Floats, bool]:
    """Return the best parameters, and whether they were running off to infinity."""
    start, flat_loss = find_start(objective)
    point, step = newton(objective, start, TOLERANCE * flat_loss)
    gain = np.where(objective.y, 1, -1) * (step[0] + objective.X @ step[1:])
    # Under separation, the step that is left still helps some rows and harms none.
    moving = (gain / (1 + np.abs(point.margin))).max() > 1e-4
    return point.params + step, bool(moving and gain.min() > -1e-2 * gain.max())


class Line(NamedTuple):
    """Fitted log-odds, held around `centre` so that large offsets lose no digits."""

    centre: Floats
    at_centre: float
    coef: Floats
    separated: bool

    @property
    def intercept(self) -> float:
        return float(self.at_centre - self.centre @ self.coef)

    def __call__(self, X: Floats) -> Floats:
        return (
            self.at_centre + (X - self.centre if self.centre.any() else X) @ self.coef
        )


def fit_linear(
    X: Floats,
    y: Booleans,
    weight: Floats,
    row_loss: Callable[[Floats, Booleans], RowLoss],
    l2: float = 0.0,
) -> Line:
    """Fit log-odds that are linear in `X`, whatever its units and offsets."""
    sample = np.sort(X[:: len(X) // 64 + 1], axis=0)
    low, middle, high = sample[
        [len(sample) // 4, len(sample) // 2, -1 - len(sample) // 4]
    ]
    # Newton's method ignores units, but rounding does not. Most tables need no copy.
    centre = np.where(np.abs(middle) > 4 * (high - low), middle, 0)
    exponent = np.frexp(np.abs(sample).max(axis=0))[1]
    unit = np.ldexp(1.0, np.where(np.abs(exponent) > 100, exponent, 0))
    if centre.any() or (unit != 1).any():
        X = X - centre
        X /= unit
    mean_weight = weight.mean()
    weight = weight / mean_weight
    ridge = np.zeros(X.shape[1] + 1)
    if l2:
        mean = weight @ X / len(X)
        variance = np.einsum("i,ij,ij->j", weight, X, X) / len(X) - mean**2
        ridge[1:] = l2 / mean_weight * np.maximum(variance, 0)
    params, separated = minimize(Objective(X, y, weight, ridge, row_loss))
    return Line(centre, params[0], params[1:] / unit, separated)
