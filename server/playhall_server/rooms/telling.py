"""One encoding of an update for the crowd, and one for each who gets more than the crowd does."""

from collections.abc import Collection

from playhall.match import Match
from playhall.protocol.messages import Update
from playhall_server.outboxes.post import Peer, Post
from playhall_server.rooms.seating import Seating


def tell(
    post: Post, peers: Collection[Peer], update: Update, match: Match, seating: Seating
) -> None:
    """`update` is a spectator's."""
    own = _own_views(match, seating, update.to_move)
    post.broadcast([peer for peer in peers if peer not in own] if own else peers, update)
    for peer, seat in own.items():
        if peer in peers:
            view = match.view(seat) if match.game.hidden else update.view
            legal = match.legal() if seat == update.to_move else []
            post.send(peer, vars(update) | {"view": view, "legal": legal})


def _own_views(match: Match, seating: Seating, to_move: int | None) -> dict[Peer, int]:
    """Whose update differs from a spectator's, and by which of their seats."""
    seats = list(reversed(range(len(seating)))) if match.game.hidden else []
    if to_move is not None:
        seats.append(to_move)
    return {holder: seat for seat in seats if (holder := seating[seat].holder)}
