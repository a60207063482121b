"""The parts of a review that the window shows, worked out once so that a frame need not."""

from bisect import bisect_left
from collections.abc import Sequence

from playhall.review import Review, Swing

HIGHLIGHTS = 6
"""The most moments that the highlights show."""


class Findings:
    """A review's highlights and totals. Each list but `biggest` and `listed` is by seat."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self.seats = seats = range(len(review.names))
        self.turning_point = review.turning_point
        self.biggest = review.biggest(HIGHLIGHTS)
        self.costliest = [review.costliest(seat) for seat in seats]
        self.chosen = [review.chosen(seat) for seat in seats]
        self.rolled = [review.rolled(seat) for seat in seats]
        self.judged = any(accuracy is not None for accuracy in review.accuracy)
        """Whether anyone made a decision, which nobody does in a game that plays itself."""
        listed = {swing.step: swing for own in self.costliest for swing in own}
        listed[self.turning_point.step] = self.turning_point
        self.listed: Sequence[Swing] = [listed[step] for step in sorted(listed)]
        """The turning point and everyone's costliest decisions, in the order of play."""

    def swing_at(self, step: int) -> Swing | None:
        """Return the swing that a step is part of, or None for the setup or beyond the end."""
        swings = self.review.swings
        index = bisect_left(swings, step, key=lambda swing: swing.last)
        return swings[index] if step > 0 and index < len(swings) else None
