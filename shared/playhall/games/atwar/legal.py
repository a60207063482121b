"""Lists the legal actions as plain data, which is much faster than dumping their models."""

from playhall.game import Data
from playhall.games.atwar.model import MAX_MOVE_ARMIES, State
from playhall.games.atwar.world import NEIGHBOURS


def legal_actions(state: State) -> list[Data]:
    actions = _ACTIONS_OF_PHASE[state.phase](state)
    actions += ({"type": "next_phase"}, {"type": "end_turn"})
    return actions


def _reinforcements(state: State) -> list[Data]:
    if not state.troops:
        return []
    return [
        {"type": "reinforce", "territory": code}
        for code, tile in state.tiles.items()
        if tile.owner == state.seat
    ]


def _attacks(state: State) -> list[Data]:
    seat, tiles = state.seat, state.tiles
    return [
        {"type": "attack", "source": source, "target": target}
        for source, tile in tiles.items()
        if tile.owner == seat and tile.armies > 1
        for target in NEIGHBOURS[source]
        if tiles[target].owner != seat
    ]


def _moves(state: State) -> list[Data]:
    """Along each border, list a move of one army, and one of as many as can go."""
    seat, tiles = state.seat, state.tiles
    moves: list[Data] = []
    for source, tile in tiles.items():
        if tile.owner != seat or tile.armies < 2:
            continue
        most = MAX_MOVE_ARMIES if tile.armies > MAX_MOVE_ARMIES else tile.armies - 1
        for target in NEIGHBOURS[source]:
            if tiles[target].owner == seat:
                moves.append({"type": "move", "source": source, "target": target, "armies": 1})
                if most > 1:
                    moves.append(
                        {"type": "move", "source": source, "target": target, "armies": most}
                    )
    return moves


_ACTIONS_OF_PHASE = {"reinforce": _reinforcements, "attack": _attacks, "move": _moves}
