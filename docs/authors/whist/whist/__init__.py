"""Short whist: all but its scene. Seats 0 and 2 are partners, and so are seats 1 and 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from playhall import Action, Data, Dice, Event, Game, Options, Refused, Result, quick
from playhall_client.look import Cast, Colour, Line, Look

RANKS = ("7", "8", "9", "10", "Jack", "Queen", "King", "Ace")
DECK = [f"{rank} of {suit}" for suit in ("clubs", "diamonds", "spades", "hearts") for rank in RANKS]
SEATS, TRICKS = 4, 7


@dataclass
class Deal:
    hands: list[list[str]]
    turned: str
    """The card that shows the trump suit. Nobody holds it."""
    seat: int
    trick: list[str]
    """The cards on the table, in the order of play. A full trick stays until the next lead."""
    leader: int
    taken: list[int]
    """The tricks that each of the two sides has taken."""
    moves: int = 0
    resigned: int | None = None


class Give(Action):
    type: Literal["give"] = "give"
    card: str


class Play(Action):
    type: Literal["play"] = "play"
    card: str


class Whist(Game[Options, Deal, Give | Play]):
    key, title, length_unit = "whist", "Short Whist", "tricks"
    seat_counts, default_seats = range(SEATS, SEATS + 1), SEATS
    hidden = rated = True

    def setup(self, options: Options, seats: int, dice: Dice) -> Deal:
        deck, first = dice.table.shuffled(DECK), dice.table.below(SEATS)
        hands = [deck[seat * TRICKS : (seat + 1) * TRICKS] for seat in range(SEATS)]
        return Deal(hands, turned=deck[-1], seat=first, trick=[], leader=first, taken=[0, 0])

    def to_move(self, state: Deal) -> int:
        return state.seat

    def turn(self, state: Deal) -> int:
        return state.moves

    def legal(self, state: Deal) -> list[Give] | list[Play]:
        hand = state.hands[state.seat]
        if state.moves < SEATS:
            return [Give(card=card) for card in hand]
        led = suit(state.trick[0]) if len(state.trick) % SEATS else None
        return [Play(card=card) for card in [c for c in hand if suit(c) == led] or hand]

    def apply(self, state: Deal, action: Give | Play, dice: Dice) -> list[Event]:
        if action not in self.legal(state):
            raise Refused("illegal", "Choose a card of your own, and follow suit if you can.")
        seat, card = state.seat, action.card
        state.hands[seat].remove(card)
        state.seat, state.moves = (seat + 1) % SEATS, state.moves + 1
        if isinstance(action, Give):
            state.hands[partner(seat)].append(card)
            return [{"type": "gave", "seat": seat, "card": card}]
        if len(state.trick) == SEATS:
            state.trick, state.leader = [], seat
        state.trick.append(card)
        events: list[Event] = [{"type": "played", "seat": seat, "card": card}]
        if len(state.trick) == SEATS:
            state.seat = (state.leader + best(state.trick, state.turned)) % SEATS
            state.taken[state.seat % 2] += 1
            events.append({"type": "took", "seat": state.seat})
        return events

    def resign(self, state: Deal, seat: int, dice: Dice) -> list[Event]:
        state.resigned = seat
        return [{"type": "resigned", "seat": seat}]

    def result(self, state: Deal) -> Result | None:
        if state.resigned is not None:
            side = 1 - state.resigned % 2
        elif sum(state.taken) == TRICKS:
            side = state.taken.index(max(state.taken))
        else:
            return None
        ranks = [1 if seat % 2 == side else 3 for seat in range(SEATS)]  # Partners share a place.
        return Result(side, state.taken * 2, sum(state.taken), ranks=ranks)

    def view(self, state: Deal, seat: int | None) -> Data:
        # The view lists what is public, so that a field added to the state starts as a secret.
        dumped = self.dump(state)
        return {name: dumped[name] for name in ("turned", "seat", "trick", "leader", "taken")} | {
            "giving": state.moves < SEATS,
            "held": [len(hand) for hand in state.hands],
            "hand": [] if seat is None else sorted(state.hands[seat], key=DECK.index),
        }

    def event_for(self, event: Event, seat: int | None) -> Event:
        if event["type"] == "gave" and seat not in (event["seat"], partner(event["seat"])):
            return {"type": "gave", "seat": event["seat"]}
        return event

    def beats(self, events: Sequence[Event]) -> float:
        return len(events)  # A full trick is left on the table for twice as long.


def partner(seat: int) -> int:
    return (seat + 2) % SEATS


def suit(card: str) -> str:
    return card.split()[-1]


def best(trick: list[str], turned: str) -> int:
    """Return the index of the highest trump, or else of the highest card of the suit led."""
    power = [(suit(c) == suit(turned), suit(c) == suit(trick[0]), DECK.index(c)) for c in trick]
    return power.index(max(power))


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Lead high, and take a trick cheaply unless the partner has it. Otherwise play low."""
    turned, trick = view["turned"], view["trick"] if len(view["trick"]) < SEATS else []
    rising = sorted(
        legal, key=lambda a: (suit(a["card"]) == suit(turned), RANKS.index(a["card"].split()[0]))
    )
    if not trick:
        return rng.choice(legal) if view["giving"] else rising[-1]
    taking = [action for action in rising if best([*trick, action["card"]], turned) == len(trick)]
    return (taking if taking and best(trick, turned) != len(trick) - 2 else rising)[0]


def narrate(event: Event, view: Data, cast: Cast) -> Line | None:
    card = f"the {event['card']}" if "card" in event else "a card"
    words = {"gave": f"passed {card}", "played": f"played {card}", "took": "took the trick"}
    if did := (words | {"resigned": "resigned"}).get(event["type"]):
        return Line(f"{cast.name(event['seat'])} {did}", seat=event["seat"])
    return None


BOTS = {"normal": normal}
LOOK = Look(
    blurb="Two pairs, seven tricks and one trump suit. The pair that takes more tricks wins.",
    scene="whist.scene:TableScene",
    narrate=narrate,
    score_unit="tricks",
    colours=lambda options: [Colour.hex("#4a9dff"), Colour.hex("#ff9838")],
    landmark=lambda event: event["type"] == "took",
    help=[
        ("Passing", "Your partner sits opposite. First each player passes theirs a card, unseen."),
        (
            "Tricks",
            "Follow suit if you can. The best trump wins, or else the best of the suit led.",
        ),
        ("Keys", "Left and Right choose a card, and Enter plays it."),
    ],
)
