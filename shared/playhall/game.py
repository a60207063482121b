"""The contract between a game and the platform.

Rules are plain synchronous code over one mutable state. They take randomness only from the `Dice`
that they are given, use only `+ - * /`, `sqrt` and integers, and never iterate over a set, so that
a match repeats exactly on any machine.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from playhall.competition import Competition
from playhall.dice import Dice, Stream
from playhall.errors import ErrorCode, Invalid, Refused, explain, unknown
from playhall.i18n import gettext, pgettext
from playhall.ranks import ranks_from_winner
from playhall.type_arguments import type_arguments

Data = dict[str, Any]
"""A map of plain values, in the form that is sent over the wire and saved in a store."""

Event = Mapping[str, Any]
"""Something that happened, as plain data with a `type`. The client turns it into text."""

Occasion = Literal["friendly", "unattended", "quick", "recovery", "tournament"]
"""The reason that a match is played, which selects one of `Game.presets`.

`unattended` has no person in any seat, and `quick` is between strangers. `recovery` replaces a
`lasting` game's match that could not be loaded. If a game has no preset for `tournament`, a
tournament uses the one for `unattended`, with the one for `quick` on top.
"""

BEAT_SECONDS = 0.9
"""How long one of `Game.beats` lasts at normal speed. It is a server's default bot delay."""

MAX_ACTIONS_PER_TURN = 500
"""A game whose turns have no natural end must end a turn after this many actions."""


class Options(BaseModel):
    """A game's options. Give each field a default, a title and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Action(BaseModel):
    """Something that a seat can do. Give each kind a field `type: Literal["name"] = "name"`."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class Result:
    """The outcome of a finished match."""

    winner: int | None
    """The winning seat, or in a game with no seats an index into `Game.sides`. `None` is a draw.

    If partners win, it is either of them, and `ranks` has them all in first place.
    """
    score: list[int]
    """The score of each seat or side."""
    length: int
    """The length of the match, in the game's `length_unit`."""
    capped: bool = False
    """Whether a length limit ended the match, rather than play."""
    ranks: list[int] = field(default_factory=list)
    """Each seat's place from 1, with ties. By default the winner is first and the rest second."""

    def __post_init__(self) -> None:
        if not self.ranks:
            object.__setattr__(self, "ranks", ranks_from_winner(self.winner, len(self.score)))

    def as_data(self) -> Data:
        """Return the result as it is sent and stored: without `ranks` if `winner` implies them."""
        data = dict(vars(self))
        if self.ranks == ranks_from_winner(self.winner, len(self.score)):
            del data["ranks"]
        return data

    @property
    def winners(self) -> list[int]:
        """The seats in first place, such as two partners. In a draw between all, it is empty."""
        first = [seat for seat, rank in enumerate(self.ranks) if rank == 1 < max(self.ranks)]
        return first or ([] if self.winner is None else [self.winner])

    def ranks_of(self, seats: int) -> list[int]:
        """Return the places of this many seats, even in a game that keeps no score for each."""
        return self.ranks if len(self.ranks) == seats else ranks_from_winner(self.winner, seats)


def winners_of(result: Data) -> list[int]:
    """Return `Result.winners` for a result as it is sent and stored."""
    return Result(result["winner"], [], 0, ranks=result.get("ranks", [])).winners


class Pose(NamedTuple):
    """The positions of everything after a tick, packed compactly for clients to interpolate."""

    take: int
    """The segment number. It changes at a jump, such as a kick-off, and clients must not
    interpolate between poses of different segments.
    """
    data: bytes
    """The positions, in any layout that the game's scene can unpack. Everyone is sent them."""


class Figure(NamedTuple):
    """A statistic of one match, such as the number of shots.

    A report of many matches shows the mean `amount`. If there is a `whole`, such as all the shots
    for those on target, it shows the amount as a share of that instead.
    """

    amount: float
    whole: float | None = None


OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT")


class Game(ABC, Generic[OptionsT, StateT, ActionT]):
    """A game's rules. Subclass `Game[YourOptions, YourState, OneAction | Another]`.

    The state is a dataclass of anything that pydantic can turn into JSON. One instance serves
    every match, so it must hold no state of its own.
    """

    key: ClassVar[str]
    """The game's name in commands and on the wire, and the name of its entry points."""
    title: ClassVar[str]
    """The game's name as players see it."""
    version: ClassVar[int] = 1
    """Increase this when the state's shape or the outcome of any step changes. See `upgrade`."""
    seat_counts: ClassVar[range] = range(2, 3)
    """The numbers of seats that a match can have."""
    default_seats: ClassVar[int] = 2
    """The number of seats that a new room has."""
    hidden: ClassVar[bool] = False
    """Whether `view` or `event_for` differs by seat. If not, everyone is shown as a spectator."""
    tick_seconds: ClassVar[float | None] = None
    """The fixed time step of a game that runs by itself."""
    length_unit: ClassVar[str] = "turns"
    """The name of what `Result.length` counts."""
    lasting: ClassVar[bool] = False
    """Whether a match with no seats is its owner's persistent world. Such a match is kept when the
    owner leaves, and offline play reopens it.
    """
    rated: ClassVar[bool] = False
    """Whether a server keeps ratings and a leaderboard for it."""
    turn_seconds: ClassVar[float] = 60.0
    """The time that a person has for a turn, unless the room's owner sets another limit."""
    luck_unit: ClassVar[str] = ""
    """The name of what `luck` counts, such as "pips rolled"."""
    presets: ClassVar[Mapping[Occasion, Data]] = {}
    """Options whose default depends on the occasion."""
    variants: ClassVar[tuple[str, ...]] = ()
    """Boolean options that were added after the game's release, and that are off by default.

    An older client can still play a match in which they are all off. It is refused a seat in a
    match that has one on.
    """
    seat_options: ClassVar[tuple[str, ...]] = ()
    """For each seat, the name of an option that its own player may set, such as a club.

    Such an option must have no effect on who wins.
    """
    competition: ClassVar[Competition | None] = None
    """Who can enter a tournament, in a game with no seats."""
    view_type: ClassVar[Any] = None
    """For `playhall schema`, the type of what your own `view` returns: a dataclass, a model or a
    `typing_extensions.TypedDict`. Nothing is checked against it in play."""
    event_type: ClassVar[Any] = None
    """For `playhall schema`, the union of the types of the events, as `event_for` shows them."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # A shortcut that is inherited knows nothing of a subclass's new actions or new state.
        for shortcut, method in (("legal_data", "legal"), ("copy_state", "setup")):
            if _depth(cls, method) < _depth(cls, shortcut):
                setattr(cls, shortcut, getattr(Game, shortcut))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # The check waits for an instance, because a base class may leave type arguments open.
        game = super().__new__(cls)
        given = zip(("options", "state", "actions"), game._type_arguments, strict=True)
        missing = [name for name, argument in given if isinstance(argument, TypeVar)]
        if "options" in missing:  # An open state is plain data, and a game may have no actions.
            raise TypeError(
                f"{cls.__name__} gives Game no type argument for its {' or '.join(missing)}. "
                "Subclass Game[YourOptions, YourState, YourAction], with None as the action of a "
                "game that has none. A generic base class needs its type arguments too."
            )
        return game

    def __getstate__(self) -> Data:
        # The cached adapters cannot always be pickled, and are rebuilt when they are needed.
        return {name: value for name, value in vars(self).items() if not _is_cached(name)}

    @abstractmethod
    def setup(self, options: OptionsT, seats: int, dice: Dice) -> StateT:
        """Return the state at the start of a match."""

    @abstractmethod
    def result(self, state: StateT) -> Result | None:
        """Return the result, or `None` until the match is over.

        Once there is a result, nothing more is played, and nobody is asked to move.
        """

    def score(self, state: StateT) -> list[int]:
        """Return the score so far, which a tournament shows to those who are not watching."""
        return []

    def figures(self, state: StateT) -> Mapping[str, Figure]:
        """Return statistics of a finished match by their labels, for `playhall match` to print."""
        return {}

    # Games with seats.

    def to_move(self, state: StateT) -> int | None:
        """Return the seat that acts next, or `None` if no seat does."""
        return None

    def turn(self, state: StateT) -> int:
        """Return a number that rises with each new turn. An action for another turn is refused."""
        return 0

    def legal(self, state: StateT) -> Sequence[ActionT]:
        """Return the actions of the seat to move. For a free choice, such as an aim, sample it."""
        return ()

    def apply(self, state: StateT, action: ActionT, dice: Dice) -> Sequence[Event]:
        """Play an action of the seat to move, or raise `Refused` before changing or drawing.

        In a game with no seats, it is the room's owner who acts, paused or not.
        """
        raise Refused(ErrorCode.ILLEGAL, gettext("{game} plays by itself.", game=self.title))

    def resign(self, state: StateT, seat: int, dice: Dice) -> Sequence[Event]:
        """Take a seat out of the match, whether or not it is that seat's turn."""
        raise Refused(ErrorCode.ILLEGAL, gettext("{game} cannot be resigned.", game=self.title))

    def out(self, state: StateT) -> list[int]:
        """Return the seats that have resigned or been beaten, while the others play on."""
        return []

    def ranks(self, state: StateT, went_out: Sequence[int]) -> list[int] | None:
        """Return the places in a finished match, if they depend on who went `out` first.

        They replace the ranks that `result` gives, except in a replay's record of the result.
        `went_out` has the seats that were out before the last step, with the earliest first.
        """
        return None

    def beats(self, events: Sequence[Event]) -> float:
        """Return the pacing: how long people need to follow these events.

        The unit is the server's bot delay.
        """
        return 1.0

    def luck(self, event: Event) -> Sequence[tuple[int, float, float]]:
        """Return `(seat, expected, got)` for each seat that chance affected in this event."""
        return ()

    def opening_luck(self, state: StateT) -> Sequence[tuple[int, float, float]]:
        """Return the `luck` of whatever `setup` drew, since no event reports that."""
        return ()

    # Games that run by themselves.

    def tick(self, state: StateT, dice: Dice) -> Sequence[Event]:
        """Advance by `tick_seconds`. A tick with events is a step; the last tick must have some."""
        return ()

    def pose(self, state: StateT) -> Pose | None:
        """Return the positions to stream to clients, or `None` if the game streams none."""
        return None

    def sides(self, options: OptionsT) -> list[str]:
        """Return the names of the competitors, in a game with no seats."""
        return []

    def vary(self, chosen: Data, draws: Stream) -> Data:
        """Return the options for the next match of an endless series, given those of the last."""
        return chosen

    # Views and saved states.

    def view(self, state: StateT, seat: int | None) -> Data:
        """Return what a seat sees, or a spectator if `seat` is `None`. If these differ, set
        `hidden`.
        """
        return self.dump(state)

    def event_for(self, event: Event, seat: int | None) -> Event | None:
        """Return what a seat is shown of an event, or a spectator if `seat` is `None`.

        That is the event itself, a copy without its secrets, or `None` for nothing at all.
        """
        return event

    def upgrade(self, saved: Data, version: int) -> Data:
        """Convert a state that was dumped by `version` into one for `version + 1`."""
        return saved

    # Shortcuts, which a game may override to make searches and self-play faster.

    def legal_data(self, state: StateT) -> list[Data]:
        """Return `legal` as plain data, in new dicts that the caller may change."""
        return self.dump_actions(self.legal(state))

    def copy_state(self, state: StateT) -> StateT:
        """Return an equal state that shares nothing mutable with this one."""
        return deepcopy(state)

    # The platform calls these. A game does not override them.

    def dump(self, state: StateT) -> Data:
        """Return a state as plain data."""
        dumped: Data = self._state_adapter.serializer.to_python(state, mode="json")
        return dumped

    def load(self, saved: Data) -> StateT:
        """Rebuild a state from `dump`. A view can be loaded too, unless `view` is overridden."""
        return self._state_adapter.validate_python(saved)

    def events_for(self, events: Sequence[Event], seat: int | None) -> Sequence[Event]:
        if not self.hides_events:
            return events
        return [shown for event in events if (shown := self.event_for(event, seat)) is not None]

    def dump_actions(self, actions: Sequence[ActionT]) -> list[Data]:
        dumped: list[Data] = self._action_list_adapter.serializer.to_python(
            list(actions), mode="json"
        )
        return dumped

    def parse_action(self, action: object) -> ActionT:
        """Return the action that a dict describes, or raise `Invalid`. It may still be illegal."""
        try:
            parsed: ActionT = self._action_adapter.validator.validate_python(action)
        except ValidationError as error:
            reason = explain(error, skip=1)
            raise Invalid(
                ErrorCode.BAD_ACTION,
                gettext(
                    "That is not an action of {game}: {reason}", game=self.title, reason=reason
                ),
            ) from None
        return parsed

    def parse_options(self, chosen: Mapping[str, Any], occasion: Occasion = "friendly") -> OptionsT:
        """Validate the chosen options, and fill in the defaults. Values may be given as text."""
        fields = self.options_type.model_fields
        for name in chosen:
            if name not in fields:
                kind = pgettext("unknown", "{game} option", game=self.title)
                raise Invalid(ErrorCode.BAD_OPTION, unknown(kind, name, fields))
        preset = self.presets.get(occasion, {})
        if occasion == "tournament" and occasion not in self.presets:
            preset = {**self.presets.get("unattended", {}), **self.presets.get("quick", {})}
        try:
            return self.options_type.model_validate({**preset, **chosen})
        except ValidationError as error:
            raise Invalid(
                ErrorCode.BAD_OPTION,
                gettext("Bad option for {game}: {reason}", game=self.title, reason=explain(error)),
            ) from None

    def check_seat_count(self, count: int) -> None:
        if count not in self.seat_counts:
            low, high = self.seat_counts[0], self.seat_counts[-1]
            if low < high:
                why = gettext(
                    "{game} has {low} to {high} seats, not {given}.",
                    game=self.title,
                    low=low,
                    high=high,
                    given=count,
                )
            elif low:
                why = gettext(
                    "{game} has {seats} seats, not {given}.",
                    game=self.title,
                    seats=low,
                    given=count,
                )
            else:
                why = gettext("{game} has no seats, not {given}.", game=self.title, given=count)
            raise Invalid(ErrorCode.BAD_SEATS, why)

    @property
    def has_tournaments(self) -> bool:
        """Whether two entrants can play a match of it, in seats or as its `competition`'s sides."""
        return 2 in self.seat_counts or self.competition is not None

    @cached_property
    def shows_its_state(self) -> bool:
        """Whether every view is just the dumped state."""
        return type(self).view is Game.view

    @cached_property
    def hides_events(self) -> bool:
        """Whether the game overrides `event_for`, so that seats may see different events."""
        return type(self).event_for is not Game.event_for

    @property
    def options_type(self) -> type[OptionsT]:
        options: type[OptionsT] = self._type_arguments[0]
        return options

    @property
    def state_type(self) -> Any:
        state = self._type_arguments[1]
        return Data if isinstance(state, TypeVar) else state

    @property
    def action_type(self) -> Any:
        """The union of the game's actions, or `None` if it has none."""
        return None if isinstance(self._type_arguments[2], TypeVar) else self._action_type

    @cached_property
    def _type_arguments(self) -> tuple[Any, ...]:
        return type_arguments(type(self), Game)

    @cached_property
    def _action_type(self) -> Any:
        actions = self._type_arguments[2]
        return None if actions is type(None) else Annotated[actions, Field(discriminator="type")]

    @cached_property
    def _state_adapter(self) -> TypeAdapter[StateT]:
        return TypeAdapter(self._type_arguments[1])

    @cached_property
    def _action_adapter(self) -> TypeAdapter[ActionT]:
        return TypeAdapter(self._action_type)

    @cached_property
    def _action_list_adapter(self) -> TypeAdapter[list[ActionT]]:
        return TypeAdapter(list[self._action_type])  # type: ignore[name-defined]


def _is_cached(name: str) -> bool:
    return isinstance(vars(Game).get(name), cached_property)


def _depth(cls: type, method: str) -> int:
    """Return how far up the bases of a class a method is defined, from 0 for the class itself."""
    return next(depth for depth, base in enumerate(cls.__mro__) if method in vars(base))


AnyGame = Game[Any, Any, Any]
