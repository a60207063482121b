"""Viewers' predictions of who wins, and the points that those earn."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from playhall.errors import ErrorCode, Refused, unknown
from playhall.game import Data
from playhall.i18n import gettext, pgettext
from playhall.protocol.predictions import OwnPredictions, Pick, PredictionTable, Predictor, Votes
from playhall_server.effects.outbox import Client, Outbox

MOST_PREDICTORS = 200
LEADERS_SHOWN = 20


@dataclass
class Predictions:
    """The picks and points of a room or a tournament, which says when they close and are settled.

    The names of the fields are the stored format.
    """

    rows: dict[str, Predictor] = field(default_factory=dict)
    """By player, with whoever has been quiet for longest first."""
    picks: dict[str, list[Pick]] = field(default_factory=dict)
    votes: list[Votes] = field(default_factory=list)
    sides: list[str] = field(default_factory=list)
    """In a room, the sides that the picks were made for."""
    next_options: Data | None = None
    """In a repeating room, the next match's options. They are drawn early to name its sides."""

    def predict(self, client: Client, pick: Pick, sides: list[str], *, may_draw: bool) -> None:
        """Take a pick in place of any earlier one for that pairing, or raise `Refused`."""
        if pick.winner is None and not may_draw:
            raise Refused(
                ErrorCode.BAD_PREDICTION, gettext("A knockout has no draw. Name its winner.")
            )
        if pick.winner is not None and pick.winner not in sides:
            raise Refused(
                ErrorCode.BAD_PREDICTION, unknown(pgettext("unknown", "side"), pick.winner, sides)
            )
        self._add_row(client)
        others = [p for p in self.picks.get(client.player, ()) if p.pairing != pick.pairing]
        self.picks[client.player] = [*others, pick]

    def adopt(self, client: Client, name: str) -> None:
        self.rows[client.player] = replace(self._add_row(client), adopted=name)

    def adopted_by(self, player: str) -> str | None:
        return self.rows[player].adopted if player in self.rows else None

    def reveal(self) -> None:
        """Publish how many made each pick, now that play has begun."""
        counts = Counter(pick for picks in self.picks.values() for pick in picks)
        self.votes = [Votes(*pick, viewers) for pick, viewers in counts.items()]

    def close(self, sides: list[str]) -> list[str]:
        """Note that a room's match has begun with these sides.

        Picks that were made for other sides, or for a match that was given up, are dropped. Return
        the players who made those.
        """
        concerned = self.discard_picks() if sides != self.sides else []
        self.sides, self.next_options = [], None
        self.reveal()
        return concerned

    def settle(self, pairing: int, winner: str | None) -> list[str]:
        """Award the points for a result, and return the players whom it concerns."""
        concerned = []
        for player, row in self.rows.items():
            picks = self.picks.pop(player, [])
            settled = [pick.winner for pick in picks if pick.pairing == pairing]
            if left := [pick for pick in picks if pick.pairing != pairing]:
                self.picks[player] = left
            earned = settled.count(winner) + (winner is not None and winner == row.adopted)
            if settled or earned:
                concerned.append(player)
                made = row.made + len(settled)
                self.rows[player] = replace(row, points=row.points + earned, made=made)
        return concerned

    def discard_picks(self, keep: Container[int] = ()) -> list[str]:
        """Drop the picks for all but these pairings, and return the players who lost any."""
        old = self.picks
        kept = {player: [pick for pick in old[player] if pick.pairing in keep] for player in old}
        self.picks = {player: picks for player, picks in kept.items() if picks}
        return [player for player in old if kept[player] != old[player]]

    def describe(self, sides: list[str] | None = None) -> PredictionTable:
        rows = sorted(self.rows.values(), key=lambda row: (-row.points, row.made, row.name))
        return PredictionTable(leaders=rows[:LEADERS_SHOWN], votes=self.votes, sides=sides or [])

    def send_own(
        self, room: str, players: Iterable[str], clients: Iterable[Client], outbox: Outbox
    ) -> None:
        """Send their own picks and points to those of the clients that are these players."""
        told = set(players)
        for client in clients if told else ():
            if client.player in told:
                picks, row = self.picks.get(client.player, []), self.rows.get(client.player)
                outbox.send(client, OwnPredictions(room=room, picks=picks, row=row))

    def _add_row(self, client: Client) -> Predictor:
        """Return the client's row, which is added if it is new.

        In a full table it replaces the row with the fewest points among those with no pick.
        """
        if client.player not in self.rows and len(self.rows) >= MOST_PREDICTORS:
            idle = [row for row in self.rows.values() if row.player not in self.picks]
            if not idle:
                raise Refused(
                    ErrorCode.BAD_PREDICTION,
                    gettext("At most {most} viewers can predict.", most=MOST_PREDICTORS),
                )
            del self.rows[min(idle, key=lambda row: row.points).player]
        row = self.rows.pop(client.player, None) or Predictor(player=client.player, name="")
        self.rows[client.player] = row = replace(row, name=client.name)
        return row
