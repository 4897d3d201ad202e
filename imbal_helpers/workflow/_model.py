"""A fitted model as plain data, and the one way in which rows are scored."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit

from .._threads import in_parallel
from .._types import Floats
from ._features import Curve, Encoding, Terms, columns_read_by, encode

BLOCK_CELLS = 2_000_000  # encoded at a time, so that memory does not grow with rows


@dataclass(frozen=True)
class Model:
    """Log-odds are ``intercept + X @ weights + tree_weight * trees(X)``.

    `X` holds the numbers that `encodings` make of the reader's columns, and `trees` is
    LightGBM's text for its trees, or empty. Calibration is already part of the weights.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.workflow import Model
    >>> shop = {"kind": "terms", "column": "shop", "words": False, "terms": ["web"]}
    >>> line = {"intercept": -3.0, "weights": [3.0], "trees": "", "tree_weight": 0.0}
    >>> model = Model.from_data({"encodings": [shop], **line})
    >>> model.probability(pd.DataFrame({"shop": ["Web", "north"]})).round(2)
    array([0.5 , 0.05])
    """

    encodings: list[Encoding]
    intercept: float
    weights: list[float]
    trees: str
    tree_weight: float

    @property
    def columns(self) -> list[str]:
        """The columns that the model reads."""
        return columns_read_by(self.encodings)

    def probability(self, rows: pd.DataFrame) -> Floats:
        """Return each row's probability of being positive."""
        blocks = in_parallel(self._log_odds, self._blocks(rows), "Scoring")
        return expit(np.concatenate(blocks))

    def contributions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return how far each column moves each row's log-odds from the usual."""
        blocks = in_parallel(self._contributions, self._blocks(rows), "Explaining")
        return pd.DataFrame(np.concatenate(blocks), rows.index, self.columns)

    def to_data(self) -> dict[str, Any]:
        """Return the model as lists, numbers and text."""
        encodings = [
            {"kind": type(encoding).__name__.lower(), **asdict(encoding)}
            for encoding in self.encodings
        ]
        return asdict(self) | {"encodings": encodings}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """Undo `to_data`."""
        kinds = {"curve": Curve, "terms": Terms}
        fields = [dict(encoding) for encoding in data["encodings"]]
        encodings = [kinds[each.pop("kind")](**each) for each in fields]
        rest = {name: value for name, value in data.items() if name != "encodings"}
        return cls(encodings, **rest)

    @cached_property
    def _booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.trees)

    def _blocks(self, rows: pd.DataFrame) -> list[pd.DataFrame]:
        size = BLOCK_CELLS // max(len(self.weights), 20)
        return [rows.iloc[k : k + size] for k in range(0, max(len(rows), 1), size)]

    def _log_odds(self, rows: pd.DataFrame) -> Floats:
        X = encode(self.encodings, rows)
        # Column by column, so that a row's rounding does not depend on its neighbours.
        log_odds = np.full(len(X), self.intercept)
        for k in np.flatnonzero(self.weights):
            log_odds += np.float64(self.weights[k]) * X[:, k]
        return log_odds + self._from_trees(X, raw_score=True)

    def _contributions(self, rows: pd.DataFrame) -> Floats:
        X = encode(self.encodings, rows)
        parts = X * np.array(self.weights)
        if self.trees and len(X):
            parts += self._from_trees(X, pred_contrib=True)[:, :-1]
        owner = np.repeat(
            [encoding.column for encoding in self.encodings],
            [encoding.width for encoding in self.encodings],
        )
        return parts @ (owner[:, None] == np.array(self.columns))

    def _from_trees(self, X: np.ndarray, **output: Any) -> Any:
        if not (self.trees and len(X)):
            return 0
        outputs = self._booster.predict(X, num_threads=1, **output)
        return self.tree_weight * np.asarray(outputs)
