"""Which matches are rated, and how one that is has come out."""

from typing import TYPE_CHECKING

from playhall_server.ratings import Participant, RatedResult

if TYPE_CHECKING:
    from playhall_server.room.room import Room

SHORTEST_CLOCK = 30.0


def can_be_rated(room: "Room") -> bool:
    """It takes someone besides the server's bots; nobody in two seats; and nobody whose link is
    down, since they may not know that it has begun."""
    people = [seat for seat in room.seating if seat.player]
    return (
        room.rated
        and room.game.rated
        and 0 < len(people) == len(room.seating.players())
        and all(seat.connection for seat in people)
        and (len(people) == 1 or _fair_clock(room))
    )


def decision(room: "Room") -> RatedResult | None:
    """Of a rated match that has just ended; or if it has not, as if it ended here for good."""
    if not (room.phase == "playing" and (play := room.play) and play.info.rated):
        return None
    seats, result = list(room.seating), play.match.result
    left = {n for n, seat in enumerate(seats) if seat.player and (seat.level or not result)}
    # An owner starts a rematch without asking. Someone who never moves in it has not agreed.
    if play.info.number > 1 and len(room.seating.players()) > 1 and left - play.conduct.moved:
        return None
    entrants = [
        Participant(seat.player, seat.name, "program" if seat.program else "person")
        if seat.player
        else Participant.bot(seat.level or "")
        for seat in seats
    ]
    winner = result.winner if result else None
    return RatedResult.of(play.info.id, room.game.key, entrants, winner, left | play.conduct.out)


def _fair_clock(room: "Room") -> bool:
    """With a very short one an owner could rush others out of a match, and with none, sit them out.
    Friends behind a password may go without, as may a hall that has no clocks."""
    if room.clock:
        return room.clock >= min(SHORTEST_CLOCK, room.game.turn_seconds)
    return room.door.private or not room.server.settings.clocks
