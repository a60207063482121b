"""Puts what a review has found into words."""

from collections.abc import Sequence

from playhall.game import Data, winners_of
from playhall.match import RESIGN
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall.text import printable
from playhall_client.base.colour import Colour
from playhall_client.look import Cast
from playhall_client.screens.match.winners import named
from playhall_client.session.replay_player import ReplayPlayer
from playhall_client.session.story import Story
from playhall_client.ui import theme

_CLEARLY = 0.1
"""Dice or choices count as having gone against the result if they did so by this much."""


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def signed(change: float, unit: str = "%") -> str:
    """Return a change in a chance as percentage points."""
    points = round(100 * change)
    return (f"{points:+}".replace("-", "−") if points else "0") + unit


def ink_for(change: float) -> Colour:
    return theme.MUTED if abs(change) <= NOTICEABLE else theme.ACCENT if change > 0 else theme.RED


def most_moved(swing: Swing) -> int:
    """Return the seat whose chance a swing changed the most. Of two, it is the one that gained."""
    changes = [round(swing.change(seat), 3) for seat in range(len(swing.chosen))]
    return changes.index(max(changes, key=lambda change: (abs(change), change)))


def me_or_the_dice(name: str, chosen: float, rolled: float, *, won: bool) -> str:
    """Say what decided one player's match, given what choices and dice did to their chance."""
    way, did = (1, "won") if won else (-1, "lost")
    chosen, rolled = way * chosen, way * rolled
    if rolled <= -_CLEARLY:
        return f"The choices. {name} {did} in spite of {'bad' if won else 'good'} dice."
    if chosen <= -_CLEARLY:
        return f"The dice. {name} {did} in spite of the {'worse' if won else 'better'} choices."
    if chosen >= 2 * rolled:
        return f"Mostly the choices. {name} {did}, and the dice mattered less."
    if rolled >= 2 * chosen:
        return f"Mostly the dice. {name} {did} with {'good' if won else 'bad'} rolls."
    return f"Both. {name} {did} by the choices and by the dice alike."


class Narrator:
    """Describes the steps of one replay, in the words of its game's look."""

    def __init__(self, player: ReplayPlayer, remembered: Data) -> None:
        """Take the game's saved settings, which may choose its language."""
        self.names = [printable(name) for name in player.replay.header.names]
        self._steps, self._look = player.seen.steps, player.look
        self.viewer = player.viewer
        self._winners = winners_of(player.replay.result) if player.replay.result else []
        self._cast = Cast(self.names, remembered=remembered)

    @property
    def remembered(self) -> Data:
        return self._cast.remembered

    def played(self, swing: Swing) -> str:
        steps = self._steps[swing.step : swing.last + 1]
        actions = [step.action for step in steps if step.action]
        return self._look.describe(actions, self._steps[swing.step - 1].view, self._cast)

    def better(self, swing: Swing) -> str:
        text = self._look.describe(swing.best, self._steps[swing.step - 1].view, self._cast)
        return "The same idea, played differently" if text == self.played(swing) else text

    def happened(self, swing: Swing) -> str:
        """Return who chose what or, if that was no decision, what the game's log says of it."""
        step = self._steps[swing.step]
        moved = swing.seat is not None and step.action not in (None, RESIGN)
        if not swing.best and (line := self.logged(swing.last)):
            return line
        if moved and swing.seat is not None:
            return f"{self.names[swing.seat]}: {self.played(swing)}"
        return "Play goes on"

    def logged(self, number: int) -> str:
        """Return the most notable line that a step adds to the game's log, if it adds any."""
        step, look = self._steps[number], self._look
        events = sorted(step.events, key=lambda event: not look.landmark(event))
        lines = (look.narrate(event, step.view, self._cast) for event in events)
        return next((line.text for line in lines if line), "")

    def turning_point(self, story: Story) -> str:
        swing, review = story.turning_point, story.review
        side = self._winners or [most_moved(swing)]
        before = _total(review.chances[swing.step - 1], side)
        after = _total(review.chances[swing.last], side)
        text = f"{named(self._cast, side)}’s chance went from {before:.0%} to {after:.0%}"
        if not story.judged:
            return f"{text}."
        by_dice = abs(_total(swing.rolled, side)) > abs(_total(swing.chosen, side))
        return f"{text}, mostly by {'the dice' if by_dice else 'that choice'}."

    def verdict(self, story: Story, own_seat: int | None) -> str:
        """Answer "was it me or the dice?" for the viewer if they played, or for the winners."""
        if not self._winners:
            lucky = max(story.seats, key=story.rolled.__getitem__)
            if story.rolled[lucky] < _CLEARLY:
                return "A draw, in which the dice did little for anyone."
            return f"A draw. The dice did the most for {self.names[lucky]}."
        side = self._winners if own_seat is None or own_seat in self._winners else [own_seat]
        name = named(Cast(self.names, own_seat), side)
        chosen, rolled = _total(story.chosen, side), _total(story.rolled, side)
        return me_or_the_dice(name, chosen, rolled, won=side == self._winners)


def _total(chances: Sequence[float], side: Sequence[int]) -> float:
    """Return the chance of a side. Partners each hold a share of it."""
    return sum(chances[seat] for seat in side)
