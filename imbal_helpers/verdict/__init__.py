"""Turn probabilities into a rule, and the rule's test into a verdict."""

from ._evidence import Evidence, evaluate_rule
from ._rule import Rule, choose_rule, live_weights
from ._wording import Verdict, make_verdict

__all__ = [
    "Evidence",
    "Rule",
    "Verdict",
    "choose_rule",
    "evaluate_rule",
    "live_weights",
    "make_verdict",
]
