"""The steps from a table to a model: the problem, the split and the candidates."""

from ._candidates import choose_candidate, make_preprocessor, usable_remedies
from ._problem import Problem, Settings, make_problem
from ._split import Split, lock_test_set

__all__ = [
    "Problem",
    "Settings",
    "Split",
    "choose_candidate",
    "lock_test_set",
    "make_preprocessor",
    "make_problem",
    "usable_remedies",
]
