"""Records the turning points of a world, and tells its story when it ends."""

from collections.abc import Sequence
from itertools import combinations

from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import COSMIC_EVENTS
from playhall.games.multiverse.model import State
from playhall.games.multiverse.relations import is_bond, mutual
from playhall.games.multiverse.story import Break, Fall

_COSMIC_CAUSES = {
    "crack": "the sky cracked open",
    "entity": "a god-like entity appeared",
    "collapse": "reality began to collapse",
    "artifact": "an ancient artifact awoke",
    "dead": "the dead began to return",
}


def record(state: State, events: Sequence[Event]) -> None:
    """Add to the story what the chronicle will need of one step's events."""
    story, cause, winner = state.story, None, ""
    for event in events:
        match event:
            case {"type": "battle", "who": winner, "other": loser}:
                _count(story.wins, winner, loser)
                cause = f"{winner} beat {loser}"
            case {"type": "last_words", "who": fallen, "line": line}:
                story.falls.pop(fallen, None)  # A patch may have revived them since another fall.
                story.falls[fallen] = Fall(tick=state.ticks, winner=winner, last_words=line)
            case {"type": "ally", "who": ally, "other": friend}:
                _count(story.aid, ally, friend)
            case {"type": "transform", "who": name, "form": form}:
                cause = f"{name} called on {form}"
            case {"type": "feud", "who": one, "other": other}:
                cause = f"the feud of {one} and {other} grew too heavy"
            case {"type": "event", "text": text}:
                cause = _COSMIC_CAUSES[COSMIC_EVENTS[text]]
    if cause and not state.stability and not story.broke and not story.ticks_at_zero:
        story.broke = Break(tick=state.ticks, cause=cause)


def tell(state: State) -> list[str]:
    """Return the chronicle, in a few short paragraphs.

    With an empty story, as in a replay of older rules, it tells what the view alone shows.
    """
    paragraphs = (_beginning(state), _ties(state), _turning_points(state), _ending(state))
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def listed(names: Sequence[str]) -> str:
    """Return names as in "Goku, Vegeta and Naruto"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _count(table: dict[str, dict[str, int]], name: str, other: str) -> None:
    row = table.setdefault(name, {})
    row[other] = row.get(other, 0) + 1


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _beginning(state: State) -> list[str]:
    names = list(state.characters)
    sentences = [f"It began with {listed(names[:2]) or 'nobody'}."]
    if names[2:]:
        sentences.append(f"Then the portal brought {listed(names[2:])}.")
    return sentences


def _ties(state: State) -> list[str]:
    """Tell of the pair who fought most, and of the pair who were closest."""
    story, sentences = state.story, []
    pairs = list(combinations(state.characters, 2))

    def wins(name: str, other: str) -> int:
        return story.wins.get(name, {}).get(other, 0)

    fights = {(one, other): wins(one, other) + wins(other, one) for one, other in pairs}
    if (most := max(fights.values(), default=0)) > 1:
        one, other = max(fights, key=fights.__getitem__)
        leader, won = max((one, wins(one, other)), (other, wins(other, one)), key=lambda w: w[1])
        share = "every time" if won == most else f"{won} of those battles"
        outcome = "neither got ahead" if 2 * won == most else f"{leader} won {share}"
        sentences.append(f"{one} and {other} fought {_times(most)}, and {outcome}.")
    aid = {(ally, friend): n for ally, row in story.aid.items() for friend, n in row.items()}
    if aid:
        ally, friend = max(aid, key=aid.__getitem__)
        sentences.append(f"{ally} came to {friend}’s aid {_times(aid[ally, friend])}.")
    elif bonds := [pair for pair in pairs if is_bond(mutual(state, pair))]:
        closest = max(bonds, key=lambda pair: mutual(state, pair).trust)
        sentences.append(f"No two trusted each other more than {listed(closest)}.")
    return sentences


def _turning_points(state: State) -> list[str]:
    """Tell of the falls and of the timeline's breaking, in the order in which they came."""
    story, dated, felled = state.story, [], dict[str, list[str]]()
    dead = [name for name, character in state.characters.items() if not character.alive]
    for name, fall in story.falls.items():
        if name not in dead:
            continue
        if name in felled:
            text = f"{name}, who had ended {listed(felled[name])}, fell in turn to {fall.winner}"
        elif len(felled.get(fall.winner, ())) > 1:
            ordinal = "third" if len(felled[fall.winner]) == 2 else "fourth"
            text = f"{name} became the {ordinal} to fall to {fall.winner}"
        elif fall.winner in felled:
            text = f"{fall.winner} went on to end {name}"
        elif is_bond(mutual(state, (name, fall.winner))):
            text = f"{name} fell to a friend, {fall.winner},"
        else:
            text = f"{name} fell to {fall.winner}"
        dated.append((fall.tick, f"{text} at tick {fall.tick}."))
        felled.setdefault(fall.winner, []).append(name)
    if broke := story.broke:
        text = f"The timeline broke at tick {broke.tick}, when {broke.cause}"
        dated.append(
            (broke.tick, text + (", and the finale began." if state.consequences else "."))
        )
    sentences = [text for _, text in sorted(dated, key=lambda each: each[0])]
    if unrecorded := [name for name in dead if name not in story.falls]:
        sentences.insert(0, f"{listed(unrecorded)} fell along the way.")
    return sentences


def _ending(state: State) -> list[str]:
    living, sentences = state.living(), []
    if falls := [(name, fall) for name, fall in state.story.falls.items() if name not in living]:
        name, fall = falls[-1]
        sentences.append(f"{name}’s last words were: “{fall.last_words}”")
    if state.story.mended:
        return [*sentences, f"In the end {listed(living)} chose trust, and mended the timeline."]
    if len(living) > 1:
        return [*sentences, f"{listed(living)} were still there when all had been said."]
    if not living:
        return [*sentences, "Nobody was left."]
    last = state.characters[living[0]]
    form = f", in the form {last.form}" if last.form else ""
    won = f"{last.wins} {'battle' if last.wins == 1 else 'battles'} won"
    return [*sentences, f"{living[0]} stood alone{form}, with {won}.", roles()[living[0]].epilogue]
