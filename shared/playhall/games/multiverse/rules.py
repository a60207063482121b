"""The rules of Multiverse Sim: what happens in a tick, and what the world's owner can do."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import ValidationError

from playhall.dice import Dice, Stream
from playhall.errors import Refused, explain
from playhall.game import Data, Event, Game, Occasion, Result
from playhall.games.multiverse import happenings
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.dialogue import speak
from playhall.games.multiverse.happenings import report
from playhall.games.multiverse.model import (
    MAX_PATCHED_COUNT,
    MESSAGE_LIMIT,
    MultiverseAction,
    MultiverseOptions,
    Patch,
    World,
)

STARTING_CHARACTERS = ("Goku", "Vegeta")
CHANCES = ((happenings.battle, 0.2), (happenings.transform, 0.12), (happenings.cosmic_event, 0.08))
"""What may follow the dialogue in a tick, and the chance of each."""
NEWCOMER_TICKS = 10
"""A new character joins once in this many ticks."""
RECOVERY_CHANCE = 0.06
"""The chance in each tick that the world regains one point of stability."""


class Multiverse(Game[MultiverseOptions, World, MultiverseAction]):
    key = "multiverse"
    title = "Multiverse Sim"
    seat_counts = range(1)
    default_seats = 0
    tick_seconds = 2.2
    length_unit = "ticks"
    lasting = True
    presets: ClassVar[Mapping[Occasion, Data]] = {"recovery": {"rebuilt": True}}

    def setup(self, options: MultiverseOptions, seats: int, dice: Dice) -> World:
        world = _new_world(options.mercy, dice.table)
        if options.rebuilt:
            report(
                world,
                "system",
                "Error: the saved world could not be loaded. It is kept aside, and this is new.",
            )
        return world

    def tick(self, state: World, dice: Dice) -> list[Event]:
        return _with_ending(state, _tick(state, dice.table))

    def apply(self, state: World, action: MultiverseAction, dice: Dice) -> list[Event]:
        draws = dice.table
        if isinstance(action, Patch):
            _replace_contents(state, _patched(state, action))
            return _with_ending(state, [report(state, "system", "The world was patched.")])
        match action.type:
            case "step":
                events = _tick(state, draws)
            case "add_character":
                if not (absent := state.absent()):
                    raise Refused("illegal", "Every fighter has joined already.")
                events = [happenings.join(state, absent[0], draws)]
            case "world_event":
                events = [happenings.cosmic_event(state, draws)]
            case "battle":
                events = [happenings.battle(state, draws)]
            case "transform":
                events = [happenings.transform(state, draws)]
            case "save":  # Every step is stored before it is sent, so there is no more to do.
                events = [report(state, "save", f"The world is saved, at tick {state.ticks}.")]
            case "reset":
                _replace_contents(state, _new_world(state.mercy, draws))
                events = [report(state, "system", "The world was rebuilt.")]
        return _with_ending(state, events)

    def result(self, state: World) -> Result | None:
        """Return the result. The last one standing wins, and each fighter scores battles won."""
        if not state.over():
            return None
        living, names = state.living(), list(roles())
        wins = [state.characters[name].wins if name in state.characters else 0 for name in names]
        return Result(
            names.index(living[0]) if len(living) == 1 else None, wins, state.ticks, len(living) > 1
        )

    def sides(self, options: MultiverseOptions) -> list[str]:
        return list(roles())


def _new_world(mercy: bool, draws: Stream) -> World:
    world = World(characters={}, mercy=mercy)
    for name in STARTING_CHARACTERS:
        happenings.join(world, name, draws)
    return world


def _tick(world: World, draws: Stream) -> list[Event]:
    world.ticks += 1
    events = speak(world, draws)
    events += [happen(world, draws) for happen, chance in CHANCES if draws.chance(chance)]
    if world.ticks % NEWCOMER_TICKS == 0 and (absent := world.absent()):
        events.append(happenings.join(world, draws.choice(absent), draws))
    happenings.adjust_stability(world, draws.chance(RECOVERY_CHANCE))
    return events


def _with_ending(world: World, events: list[Event]) -> list[Event]:
    """Return the events, followed by a closing report if the world has ended."""
    if not world.over():
        return events
    living = world.living()
    if len(living) > 1:
        return [
            *events,
            report(world, "system", f"{MESSAGE_LIMIT} messages have been said. The world rests."),
        ]
    return [
        *events,
        report(
            world,
            "system",
            f"{living[0] if living else 'Nobody'} is left standing. The world ends.",
        ),
    ]


def _patched(world: World, patch: Patch) -> World:
    try:
        patched = World.model_validate(
            patch.state if patch.whole else _merged(world.model_dump(), patch.state)
        )
    except ValidationError as error:
        raise Refused("bad_patch", f"That patch cannot be applied: {explain(error)}") from None
    if _highest_count(patched) > max(_highest_count(world), MAX_PATCHED_COUNT):
        limit = f"ticks and wins are at most {MAX_PATCHED_COUNT}"
        raise Refused("bad_patch", f"That patch cannot be applied: {limit}.")
    return patched


def _highest_count(world: World) -> int:
    return max([world.ticks, *(character.wins for character in world.characters.values())])


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


def _replace_contents(world: World, other: World) -> None:
    """Replace the contents of `world` in place, since the match holds a reference to it."""
    vars(world).update(vars(other))
