"""The contract between a game and the platform.

Rules are plain synchronous code over one mutable state. They take chance only from the `Dice` that
they are handed, use only `+ - * /`, `sqrt` and integers, and never iterate over a set, so that a
match repeats exactly on any machine.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from playhall.dice import Dice, Stream
from playhall.errors import ErrorCode, Invalid, Refused, explain, unknown
from playhall.generics import type_arguments

Data = dict[str, Any]
"""A map of plain values, as it travels over the wire and rests in a store."""

Event = Mapping[str, Any]
"""Something that happened, as plain data with a `type`. The client finds the words for it."""

Occasion = Literal["friendly", "unattended", "quick", "recovery"]
"""Why a match is played. `unattended` has no person in any seat, and `quick` is between strangers.
`recovery` takes the place of a `lasting` game's match that could not be loaded."""

MAX_ACTIONS_PER_TURN = 500
"""A game whose turns have no natural end must end them here."""


class Options(BaseModel):
    """A game's options. Give each field a default, a title and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Action(BaseModel):
    """Something that a seat can do. Give each kind a field `type: Literal["name"] = "name"`."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class Result:
    winner: int | None
    """An index into the seats, or into `Game.sides` where there are none. `None` is a draw."""
    score: list[int]
    length: int
    """In the game's own `length_unit`."""
    capped: bool = False
    """Whether a length limit ended the match, rather than play."""


class Pose(NamedTuple):
    """Where everything stands after a tick, packed small, for clients to interpolate."""

    take: int
    """Changes at a jump, such as a kick-off: poses of different takes must not be blended."""
    data: bytes


OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT")


class Game(ABC, Generic[OptionsT, StateT, ActionT]):
    """A game's rules. Subclass `Game[YourOptions, YourState, OneAction | Another]`.

    The state is a dataclass of anything that pydantic can turn into JSON. One instance serves
    every match, so it holds nothing of its own.
    """

    key: ClassVar[str]
    """Its name in commands and on the wire, and the name of its entry points."""
    title: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the state's shape or the outcome of any step changes; see `upgrade`."""
    seat_counts: ClassVar[range] = range(2, 3)
    default_seats: ClassVar[int] = 2
    hidden: ClassVar[bool] = False
    """Whether `view` differs by seat. If not, one encoding of a step serves everyone."""
    tick_seconds: ClassVar[float | None] = None
    """The fixed time step of a game that runs by itself."""
    length_unit: ClassVar[str] = "turns"
    lasting: ClassVar[bool] = False
    """Whether a match with no seats is someone's own world: it is kept when they leave, and offline
    it is what opens next time."""
    rated: ClassVar[bool] = False
    """Whether a server keeps ratings and a leaderboard for it."""
    turn_seconds: ClassVar[float] = 60.0
    """What a room's clock gives a person for a turn, unless its owner says otherwise."""
    luck_unit: ClassVar[str] = ""
    """What `luck` counts."""
    presets: ClassVar[Mapping[Occasion, Data]] = {}
    """Options whose default depends on the occasion."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # The check waits for an instance, because a base class may leave type arguments open.
        game = super().__new__(cls)
        given = zip(("options", "state", "actions"), game._type_arguments, strict=True)
        if missing := [name for name, argument in given if isinstance(argument, TypeVar)]:
            raise TypeError(
                f"{cls.__name__} gives Game no type argument for its {' or '.join(missing)}. "
                "Subclass Game[YourOptions, YourState, YourAction], with None as the action of a "
                "game that has none. A generic base class needs its type arguments too."
            )
        return game

    @abstractmethod
    def setup(self, options: OptionsT, seats: int, dice: Dice) -> StateT:
        """The state at the start of a match."""

    @abstractmethod
    def result(self, state: StateT) -> Result | None:
        """`None` until the match is over. No other rule is called after that, but for `view`."""

    # Games with seats.

    def to_move(self, state: StateT) -> int | None:
        return None

    def turn(self, state: StateT) -> int:
        """A number that rises whenever play passes on. An action for another turn is refused."""
        return 0

    def legal(self, state: StateT) -> Sequence[ActionT]:
        """What the seat to move can do; for a free choice such as an aim, a fair sample."""
        return ()

    def apply(self, state: StateT, action: ActionT, dice: Dice) -> Sequence[Event]:
        """Play an action of the seat to move, or raise `Refused` before changing or drawing.

        In a game with no seats, it is the room's owner who acts, paused or not.
        """
        raise Refused(ErrorCode.ILLEGAL, f"{self.title} plays by itself.")

    def resign(self, state: StateT, seat: int, dice: Dice) -> Sequence[Event]:
        """Take any seat out of the match, on its turn or not."""
        raise Refused(ErrorCode.ILLEGAL, f"{self.title} cannot be resigned.")

    def out(self, state: StateT) -> list[int]:
        """The seats that have resigned or been beaten, while the others play on."""
        return []

    def beats(self, events: Sequence[Event]) -> float:
        """How long people need to follow these events, in multiples of the server's bot delay."""
        return 1.0

    def luck(self, event: Event) -> Sequence[tuple[int, float, float]]:
        """For each seat that chance touched here: what it could expect, and what it got."""
        return ()

    # Games that run by themselves.

    def tick(self, state: StateT, dice: Dice) -> Sequence[Event]:
        """Advance by `tick_seconds`. A tick with events is a step; the last tick must have some."""
        return ()

    def pose(self, state: StateT) -> Pose | None:
        return None

    def sides(self, options: OptionsT) -> list[str]:
        """Who plays, in a game with no seats."""
        return []

    def vary(self, chosen: Data, draws: Stream) -> Data:
        """The options for the next match of an endless series, given those of the last."""
        return chosen

    # What others see, and what is kept.

    def view(self, state: StateT, seat: int | None) -> Data:
        """What a seat sees, or with `None` a spectator. If they differ, set `hidden`."""
        return self.dump(state)

    def upgrade(self, saved: Data, version: int) -> Data:
        """Turn a state that `version` dumped into one for `version + 1`."""
        return saved

    # The platform's side. A game does not override these.

    def dump(self, state: StateT) -> Data:
        dumped: Data = self._states.serializer.to_python(state, mode="json")
        return dumped

    def load(self, saved: Data) -> StateT:
        """The state that was dumped. Unless `view` is overridden, a view loads too."""
        return self._states.validate_python(saved)

    def dump_actions(self, actions: Sequence[ActionT]) -> list[Data]:
        dumped: list[Data] = self._action_lists.serializer.to_python(list(actions), mode="json")
        return dumped

    def parse_action(self, action: object) -> ActionT:
        try:
            return cast(ActionT, self._actions.validator.validate_python(action))
        except ValidationError as error:
            reason = explain(error, skip=1)
            raise Invalid(
                ErrorCode.BAD_ACTION, f"That is not an action of {self.title}: {reason}"
            ) from None

    def parse_options(self, chosen: Mapping[str, Any], occasion: Occasion = "friendly") -> OptionsT:
        """The options that were chosen, with defaults for the rest. Values may be text."""
        fields = self.options_type.model_fields
        for name in chosen:
            if name not in fields:
                raise Invalid(ErrorCode.BAD_OPTION, unknown(f"{self.title} option", name, fields))
        try:
            return self.options_type.model_validate({**self.presets.get(occasion, {}), **chosen})
        except ValidationError as error:
            raise Invalid(
                ErrorCode.BAD_OPTION, f"Bad option for {self.title}: {explain(error)}"
            ) from None

    def check_seat_count(self, count: int) -> None:
        if count not in self.seat_counts:
            low, high = self.seat_counts[0], self.seat_counts[-1]
            allowed = str(low or "no") if low == high else f"{low} to {high}"
            raise Invalid(ErrorCode.BAD_SEATS, f"{self.title} has {allowed} seats, not {count}.")

    @cached_property
    def shows_its_state(self) -> bool:
        """Whether every view is just the dumped state."""
        return type(self).view is Game.view

    @property
    def options_type(self) -> type[OptionsT]:
        options: type[OptionsT] = self._type_arguments[0]
        return options

    @cached_property
    def _type_arguments(self) -> tuple[Any, ...]:
        return type_arguments(type(self), Game)

    @cached_property
    def _action_type(self) -> Any:
        actions = self._type_arguments[2]
        return None if actions is type(None) else Annotated[actions, Field(discriminator="type")]

    @cached_property
    def _states(self) -> TypeAdapter[StateT]:
        return TypeAdapter(self._type_arguments[1])

    @cached_property
    def _actions(self) -> TypeAdapter[ActionT]:
        return TypeAdapter(self._action_type)

    @cached_property
    def _action_lists(self) -> TypeAdapter[list[ActionT]]:
        return TypeAdapter(list[self._action_type])  # type: ignore[name-defined]


AnyGame = Game[Any, Any, Any]
