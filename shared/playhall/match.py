"""A match: one game's state and dice, advanced in numbered steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final, NotRequired, Protocol, Self, TypedDict

from playhall.dice import KEY_BYTES, Dice
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame, Data, Event, Options, Result
from playhall.i18n import gettext

RESIGN: Final[Data] = {"type": "resign"}
"""The action that is recorded when a seat resigns. No game may use this type for an action."""


@dataclass
class Step:
    """One change to a match. Its seat and action, with the dice, are enough to play it again."""

    number: int
    """Steps count from 1. The state after setup is step 0."""
    tick: int
    """How many ticks had run when the step was complete."""
    seat: int | None
    action: Data | None
    """This and `seat` are both `None` for a tick. For an owner's action, only `seat` is `None`."""
    events: Sequence[Event]


class RandomBytes(Protocol):
    """A generator such as `random.Random`, which the rules must not import."""

    def randbytes(self, n: int, /) -> bytes: ...


class SavedMatch(TypedDict):
    """The plain data that `Match.save` returns. It does not include the key of the dice."""

    version: int
    """The version of the rules that dumped `state`."""
    step: int
    ticks: int
    drawn: dict[str, int]
    """The number of draws made from each stream of the dice."""
    state: Data
    went_out: NotRequired[list[int]]


@dataclass
class Match:
    """A match in play. It checks whose move it is and counts the steps, so that no game has to."""

    game: AnyGame
    state: Any
    dice: Dice
    step: int = 0
    ticks: int = 0
    went_out: list[int] = field(default_factory=list)
    """The seats that went out while others played on, with the earliest first."""

    def __post_init__(self) -> None:
        result = self.game.result(self.state)
        self.result: Result | None = self._placed(result) if result else None

    @classmethod
    def start(cls, game: AnyGame, options: Options, seats: int, key: bytes) -> Self:
        game.check_seat_count(seats)
        dice = Dice(key)
        return cls(game, game.setup(options, seats, dice), dice)

    @property
    def to_move(self) -> int | None:
        return None if self.result else self.game.to_move(self.state)

    @property
    def turn(self) -> int:
        return self.game.turn(self.state)

    @property
    def out(self) -> list[int]:
        return [] if self.result else self.game.out(self.state)

    def view(self, seat: int | None = None) -> Data:
        return self.game.view(self.state, seat)

    def legal(self) -> list[Data]:
        """Return the actions that the seat to move can play."""
        if self.result or self.game.to_move(self.state) is None:
            return []
        return self.game.legal_data(self.state)

    def act(self, seat: int | None, action: Data) -> Step:
        """Play an action, or raise `Refused` and change nothing."""
        game, state = self.game, self.state
        if self.result or seat != game.to_move(state) or (seat is None and game.default_seats):
            self._require_running()
            raise Refused(ErrorCode.NOT_YOUR_TURN, gettext("It is not your turn."))
        events = game.apply(state, game.parse_action(action), self.dice)
        return self._step(seat, action, events)

    def resign(self, seat: int) -> Step:
        self._require_running()
        return self._step(seat, RESIGN, self.game.resign(self.state, seat, self.dice))

    def tick(self) -> Step | None:
        """Advance by one time step. Return a `Step` only if the tick had events."""
        self._require_running()
        events = self.game.tick(self.state, self.dice)
        self.ticks += 1
        return self._step(None, None, events) if events else None

    def copy(self, rng: RandomBytes) -> Self:
        """Return a match that goes on from here by itself, with made-up dice that `rng` seeds.

        It has the whole state, and so in a game with hidden cards it knows them all.
        """
        state, dice = self.game.copy_state(self.state), Dice(rng.randbytes(KEY_BYTES))
        return type(self)(self.game, state, dice, self.step, self.ticks, list(self.went_out))

    def save(self) -> SavedMatch:
        """Return everything but the key, as plain data."""
        saved: SavedMatch = {
            "version": self.game.version,
            "step": self.step,
            "ticks": self.ticks,
            "drawn": self.dice.drawn(),
            "state": self.game.dump(self.state),
        }
        if self.went_out:
            saved["went_out"] = self.went_out
        return saved

    @classmethod
    def load(cls, game: AnyGame, saved: SavedMatch, key: bytes) -> Self:
        """Resume a match from `save()`, upgrading the state if older rules wrote it."""
        if saved["version"] > game.version:
            raise Refused(
                ErrorCode.TOO_NEW,
                gettext(
                    "That match was saved by version {saved} of {game}, and this is version "
                    "{version}. Update Playhall to open it.",
                    saved=saved["version"],
                    game=game.title,
                    version=game.version,
                ),
            )
        state = saved["state"]
        for version in range(saved["version"], game.version):
            state = game.upgrade(state, version)
        dice, went_out = Dice(key, saved["drawn"]), saved.get("went_out", [])
        return cls(game, game.load(state), dice, saved["step"], saved["ticks"], went_out)

    def _require_running(self) -> None:
        if self.result:
            raise Refused(ErrorCode.MATCH_OVER, gettext("The match is over."))

    def _step(self, seat: int | None, action: Data | None, events: Sequence[Event]) -> Step:
        self.step += 1
        if result := self.game.result(self.state):
            self.result = self._placed(result)
        elif out := self.game.out(self.state):
            self.went_out = list(dict.fromkeys([*self.went_out, *out]))
        return Step(self.step, self.ticks, seat, action, events)

    def _placed(self, result: Result) -> Result:
        ranks = self.game.ranks(self.state, self.went_out)
        return replace(result, ranks=ranks) if ranks else result
