"""AtWar Mini for `playhall.rl`. Its spaces are the same for any number of seats."""

from playhall.game import MAX_ACTIONS_PER_TURN, Data
from playhall.games.atwar.model import MAX_MOVE_ARMIES, ROUND_LIMIT
from playhall.games.atwar.rules import NEXT_PHASE, AtWar
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES
from playhall.rl.encoding import Encoding, one_hot, squash

MOST_SEATS = AtWar.seat_counts[-1]
ROUTES = [(source, target) for source in TERRITORIES for target in NEIGHBOURS[source]]
SIZES = range(1, MAX_MOVE_ARMIES + 1)
ACTIONS: list[Data] = [
    *({"type": "reinforce", "territory": code} for code in TERRITORIES),
    *({"type": "attack", "source": source, "target": target} for source, target in ROUTES),
    *({"type": "move", "source": s, "target": t, "armies": n} for s, t in ROUTES for n in SIZES),
    {"type": "next_phase"},
    {"type": "end_turn"},
]


class AtWarEncoding(Encoding):
    def features(self, view: Data, seat: int) -> list[float]:
        """Number the seats in the order of play, from 0 for the observer."""
        seats = view["seats"]
        features: list[float] = []
        for code in TERRITORIES:
            tile = view["tiles"][code]
            features += one_hot((tile["owner"] - seat) % seats, MOST_SEATS)
            features.append(squash(tile["armies"]))
        resigned = [(other - seat) % seats for other in view["resigned"]]
        return [
            *features,
            *one_hot((view["seat"] - seat) % seats, MOST_SEATS),
            *(other in resigned for other in range(MOST_SEATS)),
            *(view["phase"] == phase for phase in NEXT_PHASE),
            squash(view["troops"]),
            view["actions"] / MAX_ACTIONS_PER_TURN,
            view["round"] / ROUND_LIMIT if view["limit"] else 0,
            seats / MOST_SEATS,
            seat / MOST_SEATS,
        ]

    def mask(self, view: Data) -> list[bool]:
        """A move may ask for more armies than can leave, since the rules then move fewer."""
        phase, tiles = view["phase"], view["tiles"]
        own = {code: tile["owner"] == view["seat"] for code, tile in tiles.items()}
        ready = {code: own[code] and tile["armies"] > 1 for code, tile in tiles.items()}
        return [
            *(phase == "reinforce" and view["troops"] > 0 and own[code] for code in TERRITORIES),
            *(phase == "attack" and ready[s] and not own[t] for s, t in ROUTES),
            *(phase == "move" and ready[s] and own[t] for s, t in ROUTES for _ in SIZES),
            True,
            True,
        ]

    def action(self, view: Data, index: int) -> Data:
        return dict(ACTIONS[index])
