"""The review of a finished match: everyone's chances, and what choices and dice did to them."""

from playhall.review.analysis import review_match, why_no_review
from playhall.review.evaluator import Decision, Evaluator, evaluators
from playhall.review.model import Review, Swing

__all__ = [
    "Decision", "Evaluator", "Review", "Swing", "evaluators", "review_match", "why_no_review",
]  # fmt: skip
