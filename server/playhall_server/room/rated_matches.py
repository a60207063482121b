"""Which matches are rated, and who has won or lost one for the purpose of ratings."""

from playhall.ranks import placed_last
from playhall_server.config.settings import Settings
from playhall_server.ratings import Participant, RatedResult
from playhall_server.room.model import Playing, ReadOnlyRoom

SHORTEST_CLOCK = 30.0
"""The fewest seconds for a turn in a rated match between people, unless the game's are fewer."""


def may_be_rated(hall: Settings, seed: int | None) -> bool:
    """Return whether a room may be set to rated. Whoever chose a seed knows the dice."""
    return hall.ratings and seed is None


def can_be_rated(room: ReadOnlyRoom) -> bool:
    """Return whether the match that is about to start is rated.

    It needs two seats or more, and a player other than the server's bots. Nobody may hold two
    seats. Nobody may be disconnected either, since they might not know that it has begun.
    """
    people = [seat for seat in room.seating if seat.player]
    return (
        room.settings.rated
        and room.game.rated
        and len(room.seating) > 1
        and 0 < len(people) == len(room.seating.players())
        and all(seat.connection for seat in people)
        and (len(people) == 1 or _has_fair_clock(room))
    )


def rated_result(room: ReadOnlyRoom) -> RatedResult | None:
    """Return what the room's match counts as, if rated. An unfinished one counts as abandoned."""
    if not (isinstance(room.state, Playing) and (runner := room.state.runner).info.rated):
        return None
    seats, result, played = list(room.seating), runner.match.result, runner.participation
    left = {n for n, seat in enumerate(seats) if seat.player and (seat.level or not result)}
    # An owner starts a rematch without asking, so someone who never moves has not agreed to it.
    if runner.info.number > 1 and len(room.seating.players()) > 1 and left - set(played.moved):
        return None
    participants = [
        Participant(seat.player, seat.name, "program" if seat.program else "person")
        if seat.player
        else Participant.bot(seat.level or "")
        for seat in seats
    ]
    ranks = result.ranks_of(len(seats)) if result else [1] * len(seats)
    ranks = placed_last(ranks, left - set(played.out))
    return RatedResult.of(runner.info.id, room.game.key, participants, ranks, {*left, *played.out})


def _has_fair_clock(room: ReadOnlyRoom) -> bool:
    """With a very short clock an owner could rush others out, and with none, outwait them.

    Friends behind a password may play without a clock, and so may a hall that has none.
    """
    if room.turn_seconds:
        return room.turn_seconds >= min(SHORTEST_CLOCK, room.game.turn_seconds)
    return room.private or not room.server.settings.clocks
