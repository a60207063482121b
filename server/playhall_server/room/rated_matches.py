"""Which matches are rated, and who has won or lost one, by docs/players/ladder.md."""

from playhall.i18n import gettext
from playhall.protocol.ladder import SHORTEST_CLOCK
from playhall.ranks import placed_last
from playhall_server.config.settings import Settings
from playhall_server.ratings import CountedResult, Participant
from playhall_server.room.model import Playing, ReadOnlyRoom


def ratings_allowed(settings: Settings, seed: int | None) -> bool:
    """Return whether a room may be set to rated. Whoever chose a seed knows the dice."""
    return settings.ratings and seed is None


def next_match_is_rated(room: ReadOnlyRoom) -> bool:
    """Return whether the room's next match will be rated, if people take its open seats."""
    return room.set_to_rated and not _obstacle(room)


def why_unrated(room: ReadOnlyRoom) -> str | None:
    """Return why the running match, or else the next, does not count in a room that is rated."""
    if not room.set_to_rated:
        return None
    if not (isinstance(room.state, Playing) and room.state.runner.info.rated):
        return _obstacle(room)
    absent = room.state.conduct.absent
    present = [seat for number, seat in enumerate(room.seating) if number not in absent]
    if len({seat.player or seat.level for seat in present}) > 1 and any(s.player for s in present):
        return None
    return gettext(
        "This match no longer counts, because a player was gone before their first move."
    )


def _obstacle(room: ReadOnlyRoom) -> str | None:
    """Return why a match with the room's seats and clock cannot be rated, if it cannot."""
    seated = sum(bool(seat.player) for seat in room.seating)
    people = seated + len(room.seating.open_seats())
    if len(room.seating) < 2 or not people:
        return gettext("A rated match needs a person and an opponent.")
    if seated > len(room.seating.players()):
        return gettext("A match is not rated if one player has two seats.")
    # With a very short clock an owner could rush others out, and with none, outwait them.
    shortest, clock = min(SHORTEST_CLOCK, room.game.turn_seconds), room.settings.clock
    if (
        people > 1
        and clock is not None
        and clock < shortest
        and (clock or room.server.settings.clocks)
    ):
        return gettext(
            "Between people, a rated match needs a turn clock of {seconds} s or more.",
            seconds=f"{shortest:g}",
        )
    return None


def counted_result(room: ReadOnlyRoom) -> CountedResult | None:
    """Return what the room's match counts as. An unfinished rated one counts as abandoned."""
    if not isinstance(room.state, Playing) or room.settings.position:
        return None
    runner, seats = room.state.runner, list(room.seating)
    result, played = runner.match.result, runner.participation
    people = {number for number, seat in enumerate(seats) if seat.player}
    moved = room.counted_seats
    one_seat_each = len(people) == len(room.seating.players())
    if not (people & moved and one_seat_each and (result or played.out or runner.info.rated)):
        return None
    left = {number for number in people if seats[number].level}
    if not result:  # With a slow clock, those who wait for their turn have not left.
        waited_for = people & {runner.match.to_move} if runner.slow else set()
        left |= waited_for or people
    participants = [
        Participant(
            seat.player, seat.player_name or seat.name, "program" if seat.program else "person"
        )
        if seat.player
        else Participant.bot(seat.level or "")
        for seat in seats
    ]
    ranks = result.ranks_of(len(seats)) if result else [1] * len(seats)
    ranks = placed_last(ranks, left - set(played.out))
    lost, absent = {*left, *played.out}, sorted(people - moved)
    counted = CountedResult.of(runner.info.id, room.game.key, participants, ranks, lost, absent)
    return counted._replace(rated=runner.info.rated)
