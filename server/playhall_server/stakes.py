"""Which matches are rated, and who is in one."""

from playhall.game import AnyGame
from playhall_server.play import Play
from playhall_server.ratings import Decision, Entrant
from playhall_server.seating import Seating


def can_be_rated(game: AnyGame, seating: Seating) -> bool:
    """It takes someone besides the server's bots; nobody in two seats; and nobody whose link is
    down, since they may not know that it has begun."""
    people = [seat for seat in seating if seat.player]
    return (
        game.rated and 0 < len(people) == len(seating.players()) and all(s.holder for s in people)
    )


def decision(play: Play, seating: Seating) -> Decision | None:
    """Of a rated match, as it has ended; or if it has not, as if it ended here for good."""
    if not play.info.rated:
        return None
    entrants = [
        Entrant(seat.player, seat.name, "program" if seat.program else "person")
        if seat.player
        else Entrant.bot(seat.level or "")
        for seat in seating
    ]
    result = play.match.result
    left = [n for n, seat in enumerate(seating) if seat.player and (seat.level or not result)]
    winner = result.winner if result else None
    return Decision.of(play.info.id, play.match.game.key, entrants, winner, left)
