"""Intervals: how far a measured score may lie from the true one.

They measure the luck of the rows that were scored. The model is taken as fixed.
"""

from ._bootstrap import bootstrap_interval
from ._formulas import Interval, average_precision_interval, rate_interval
from ._paired import average_precision_difference

__all__ = [
    "Interval",
    "average_precision_difference",
    "average_precision_interval",
    "bootstrap_interval",
    "rate_interval",
]
