"""The rules of Multiverse Sim: what happens in a tick, and what the world's owner can do."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import ValidationError

from playhall.dice import Dice, Stream
from playhall.errors import Refused, explain
from playhall.game import Data, Event, Figure, Game, Occasion, Result
from playhall.games.multiverse import chronicle, consequences, cues, happenings
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.dialogue import speak
from playhall.games.multiverse.events import MultiverseEvent
from playhall.games.multiverse.happenings import report
from playhall.games.multiverse.model import (
    MAX_PATCHED_COUNT,
    MESSAGE_LIMIT,
    MultiverseAction,
    MultiverseOptions,
    Patch,
    State,
    World,
)
from playhall.games.multiverse.sentences import Report, listed, messages
from playhall.games.multiverse.story import Story
from playhall.i18n import gettext

STARTING_CHARACTERS = ("Goku", "Vegeta")
BATTLE_CHANCE = 0.2
CHANCES = ((happenings.transform, 0.12), (happenings.cosmic_event, 0.08))
"""What else may follow the dialogue in a tick, and the chance of each."""
NEWCOMER_TICKS = 10
"""A new character joins once in this many ticks."""
RECOVERY_CHANCE = 0.06
"""The chance in each tick that the world regains one point of stability."""
_VIEW_FIELDS = set(World.model_fields)


class Multiverse(Game[MultiverseOptions, State, MultiverseAction]):
    key = "multiverse"
    title = "Multiverse Sim"
    version = 2
    seat_counts = range(1)
    default_seats = 0
    tick_seconds = 2.2
    length_unit = "ticks"
    lasting = True
    presets: ClassVar[Mapping[Occasion, Data]] = {"recovery": {"rebuilt": True}}
    variants = ("consequences",)
    view_type = World
    event_type = MultiverseEvent

    def setup(self, options: MultiverseOptions, seats: int, dice: Dice) -> State:
        state = _new_world(options.mercy, options.consequences, dice.table)
        if options.rebuilt:
            report(state, "system", Report.NOT_LOADED.fill())
        return state

    def tick(self, state: State, dice: Dice) -> list[Event]:
        return _concluded(state, _tick(state, dice.table), dice.table)

    def apply(self, state: State, action: MultiverseAction, dice: Dice) -> list[Event]:
        draws = dice.table
        if isinstance(action, Patch):
            _replace_contents(state, _patched(state, action))
            if action.whole:
                state.story = _story_for(state)
            return _concluded(state, [report(state, "system", Report.PATCHED.fill())], draws)
        match action.type:
            case "step":
                events = _tick(state, draws)
            case "add_character":
                if not (absent := state.absent()):
                    raise Refused("illegal", gettext("Every fighter has joined already."))
                events = [happenings.join(state, absent[0], draws)]
            case "world_event":
                events = [happenings.cosmic_event(state, draws)]
            case "battle":
                events = (consequences if state.consequences else happenings).battle(state, draws)
            case "transform":
                events = [happenings.transform(state, draws)]
            case "save":  # Every step is stored before it is sent, so there is no more to do.
                events = [report(state, "save", Report.SAVED.fill(tick=state.ticks))]
            case "reset":
                _replace_contents(state, _new_world(state.mercy, state.consequences, draws))
                events = [report(state, "system", Report.REBUILT.fill())]
        return _concluded(state, events, draws)

    def result(self, state: State) -> Result | None:
        """Return the result. The last one standing wins, and each fighter scores battles won."""
        if not state.over():
            return None
        living, names = state.living(), list(roles())
        wins = [state.characters[name].wins if name in state.characters else 0 for name in names]
        winner = names.index(living[0]) if len(living) == 1 else None
        return Result(winner, wins, state.ticks, len(living) > 1 and not state.story.mended)

    def figures(self, state: State) -> dict[str, Figure]:
        return {
            "Battles": Figure(sum(character.wins for character in state.characters.values())),
            "Survivors": Figure(len(state.living())),
            "Life at 0% stability": Figure(state.story.ticks_at_zero, state.ticks),
            "Timelines mended": Figure(state.story.mended, 1),
        }

    def sides(self, options: MultiverseOptions) -> list[str]:
        return list(roles())

    def view(self, state: State, seat: int | None) -> Data:
        return state.model_dump(mode="json", include=_VIEW_FIELDS)

    def upgrade(self, saved: Data, version: int) -> Data:
        """Give a world of version 1 a story."""
        return saved | {"story": _story_for(World.model_validate(saved)).model_dump()}


def _story_for(world: World) -> Story:
    """Return a story for a world that comes without one. The openings that it recalls are used."""
    story = Story(ticks_at_zero=int(world.stability == 0))  # No later event broke the timeline.
    recalled = [entry.text for entry in world.feed]
    recalled += [said for character in world.characters.values() for said in character.memory]
    text = "\n".join(recalled)
    for opening in (line for role in roles().values() for line in role.lines):
        if any(opening.format(other=name) in text for name in roles()):
            story.use(opening)
    return story


def _new_world(mercy: bool, with_consequences: bool, draws: Stream) -> State:
    state = State(characters={}, mercy=mercy, consequences=with_consequences)
    for name in STARTING_CHARACTERS:
        happenings.join(state, name, draws)
    return state


def _tick(state: State, draws: Stream) -> list[Event]:
    state.ticks += 1
    state.story.ticks_at_zero += state.stability == 0
    events = speak(state, draws)
    if state.consequences:
        events += consequences.play_tick(state, events[-1], draws)
    elif draws.chance(BATTLE_CHANCE):
        events += happenings.battle(state, draws)
    if state.story.finale is not None:  # Nothing is left to chance but the finale's own rounds.
        return events
    events += [happen(state, draws) for happen, chance in CHANCES if draws.chance(chance)]
    if state.ticks % NEWCOMER_TICKS == 0 and (absent := state.absent()):
        events.append(happenings.join(state, draws.choice(absent), draws))
    happenings.adjust_stability(state, draws.chance(RECOVERY_CHANCE))
    return events


def _concluded(state: State, events: list[Event], draws: Stream) -> list[Event]:
    """Record a step's events in the story. Return them, with the ending if the world is over."""
    chronicle.record(state, events)
    if state.consequences:
        events += consequences.watch_stability(state, draws)
    if not state.over():
        cues.notice(state, events, draws)
        return events
    living = state.living()
    if state.story.mended:
        closing = Report.MENDED.fill(names=listed(living))
    elif len(living) > 1:
        closing = Report.ALL_SAID.fill(messages=messages(MESSAGE_LIMIT))
    else:
        closing = Report.ONE_LEFT.fill(name=living[0]) if living else Report.NOBODY_LEFT.fill()
    told = [{"type": "chronicle", "text": paragraph} for paragraph in chronicle.tell(state)]
    return [*events, *told, report(state, "system", closing)]


def _patched(world: World, patch: Patch) -> World:
    view = world.model_dump(include=_VIEW_FIELDS)
    try:
        patched = World.model_validate(patch.state if patch.whole else _merged(view, patch.state))
    except ValidationError as error:
        text = gettext("That patch cannot be applied: {reason}", reason=explain(error))
        raise Refused("bad_patch", text) from None
    if _highest_count(patched) > max(_highest_count(world), MAX_PATCHED_COUNT):
        text = gettext("That patch cannot be applied: ticks and wins are at most {most}.")
        raise Refused("bad_patch", text.format(most=MAX_PATCHED_COUNT))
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
