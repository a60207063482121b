"""Puts what a review has found into words."""

from collections.abc import Sequence

from playhall.game import Data, winners_of
from playhall.i18n import gettext
from playhall.match import RESIGN
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall.text import printable
from playhall_client.base.colour import Colour
from playhall_client.i18n.formats import joined, listed, percent
from playhall_client.look import Cast
from playhall_client.screens.replay.choices_or_dice import CLEARLY, me_or_the_dice
from playhall_client.session.replay.findings import Findings
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.ui import theme


def signed(change: float, *, unit: bool = True) -> str:
    """Return a change in a chance as percentage points, with or without the percent sign."""
    points = round(100 * change)
    sign = "+" if points > 0 else "−" if points else ""
    return joined("", [sign, percent(abs(points) / 100)]) if unit else f"{sign}{abs(points)}"


def ink_for(change: float) -> Colour:
    return theme.MUTED if abs(change) <= NOTICEABLE else theme.ACCENT if change > 0 else theme.RED


def most_moved(swing: Swing) -> int:
    """Return the seat whose chance a swing changed the most. Of two, it is the one that gained."""
    changes = [round(swing.change(seat), 3) for seat in range(len(swing.chosen))]
    return changes.index(max(changes, key=lambda change: (abs(change), change)))


class Narrator:
    """Describes the steps of one replay, in the words of its game's look."""

    def __init__(self, player: ReplayPlayer, remembered: Data) -> None:
        """Take the game's saved settings, which its look may consult."""
        header = player.replay.header
        self.names = [printable(name) for name in header.names]
        if not header.levels:
            self.names = [*map(player.look.side_name, self.names)]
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
        return gettext("The same idea, played differently") if text == self.played(swing) else text

    def happened(self, swing: Swing) -> str:
        """Return who chose what or, if that was no decision, what the game's log says of it."""
        step = self._steps[swing.step]
        moved = swing.seat is not None and step.action not in (None, RESIGN)
        if not swing.best and (line := self.logged(swing.last)):
            return line
        if moved and swing.seat is not None:
            return gettext("{name}: {move}", name=self.names[swing.seat], move=self.played(swing))
        return gettext("Play goes on")

    def logged(self, number: int) -> str:
        """Return the most notable line that a step adds to the game's log, if it adds any."""
        step, look = self._steps[number], self._look
        events = sorted(step.events, key=lambda event: not look.landmark(event))
        lines = (look.narrate(event, step.view, self._cast) for event in events)
        return next((line.text for line in lines if line), "")

    def turning_point(self, findings: Findings) -> str:
        swing, review = findings.turning_point, findings.review
        side = self._winners or [most_moved(swing)]
        before = _total(review.chances[swing.step - 1], side)
        after = _total(review.chances[swing.last], side)
        if not findings.judged:
            text = gettext("{name}’s chance went from {before} to {after}.")
        elif abs(_total(swing.rolled, side)) > abs(_total(swing.chosen, side)):
            text = gettext("{name}’s chance went from {before} to {after}, mostly by the dice.")
        else:
            text = gettext("{name}’s chance went from {before} to {after}, mostly by that choice.")
        return text.format(name=self._named(side), before=percent(before), after=percent(after))

    def verdict(self, findings: Findings, own_seat: int | None) -> str:
        """Answer "was it me or the dice?" for the viewer if they played, or for the winners."""
        return joined(" ", [self._resignation(findings, own_seat), self._cause(findings, own_seat)])

    def _resignation(self, findings: Findings, own_seat: int | None) -> str:
        """Say who resigned with a fair chance left, if anyone did. The viewer comes first."""
        given_up = {
            step.seat: chance
            for step, before in zip(self._steps[1:], findings.review.chances, strict=False)
            if step.action == RESIGN and step.seat is not None
            if (chance := before[step.seat]) >= CLEARLY
        }
        if own_seat in given_up:
            text = gettext("You resigned with a {chance} chance to win.")
            return text.format(chance=percent(given_up[own_seat]))
        if not given_up:
            return ""
        seat = max(given_up, key=given_up.__getitem__)
        text = gettext("{name} resigned with a {chance} chance to win.")
        return text.format(name=self.names[seat], chance=percent(given_up[seat]))

    def _cause(self, findings: Findings, own_seat: int | None) -> str:
        if not self._winners:
            lucky = max(findings.seats, key=findings.rolled.__getitem__)
            if findings.rolled[lucky] < CLEARLY:
                return gettext("A draw, in which the dice did little for anyone.")
            return gettext("A draw. The dice did the most for {name}.", name=self.names[lucky])
        side = self._winners if own_seat is None or own_seat in self._winners else [own_seat]
        others = self._named([seat for seat in side if seat != own_seat])
        chosen, rolled = _total(findings.chosen, side), _total(findings.rolled, side)
        won, you = side == self._winners, own_seat is not None
        return me_or_the_dice(others, chosen, rolled, won=won, you=you)

    def _named(self, seats: Sequence[int]) -> str:
        names = [self.names[seat] for seat in seats]
        return names[0] if len(names) == 1 else listed(names)


def _total(chances: Sequence[float], side: Sequence[int]) -> float:
    """Return the chance of a side. Partners each hold a share of it."""
    return sum(chances[seat] for seat in side)
