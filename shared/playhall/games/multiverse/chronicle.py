"""Records the turning points of a world, and tells its story when it ends."""

from collections.abc import Sequence
from itertools import combinations

from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import COSMIC_EVENTS
from playhall.games.multiverse.model import State
from playhall.games.multiverse.relations import is_bond, mutual
from playhall.games.multiverse.sentences import Broke, Cause, Tale, battles, listed, times
from playhall.games.multiverse.story import Break, Fall


def record(state: State, events: Sequence[Event]) -> None:
    """Add to the story what the chronicle will need of one step's events."""
    story, cause, winner = state.story, None, ""
    for event in events:
        match event:
            case {"type": "battle", "who": winner, "other": loser}:
                _count(story.wins, winner, loser)
                cause = Cause.BATTLE.fill(winner=winner, other=loser)
            case {"type": "last_words", "who": fallen, "line": line}:
                story.falls.pop(fallen, None)  # A patch may have revived them since another fall.
                story.falls[fallen] = Fall(tick=state.ticks, winner=winner, last_words=line)
            case {"type": "ally", "who": ally, "other": friend}:
                _count(story.aid, ally, friend)
            case {"type": "transform", "who": name, "form": form}:
                cause = Cause.FORM.fill(name=name, form=form)
            case {"type": "feud", "who": one, "other": other}:
                cause = Cause.FEUD.fill(name=one, other=other)
            case {"type": "event", "text": text}:
                cause = Cause[COSMIC_EVENTS[text].upper()].fill()
    if cause and not state.stability and not story.broke and not story.ticks_at_zero:
        story.broke = Break(tick=state.ticks, cause=cause)


def tell(state: State) -> list[str]:
    """Return the chronicle, in a few short paragraphs.

    With an empty story, as in a replay of older rules, it tells what the view alone shows.
    """
    paragraphs = (_beginning(state), _ties(state), _turning_points(state), _ending(state))
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _count(table: dict[str, dict[str, int]], name: str, other: str) -> None:
    row = table.setdefault(name, {})
    row[other] = row.get(other, 0) + 1


def _beginning(state: State) -> list[str]:
    names = list(state.characters)
    sentences = [Tale.BEGAN.fill(names=listed(names[:2])) if names else Tale.BEGAN_EMPTY.fill()]
    if names[2:]:
        sentences.append(Tale.BROUGHT.fill(names=listed(names[2:])))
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
        ahead = Tale.WON_ALL if won == most else Tale.WON_MOST
        told = Tale.EVEN if 2 * won == most else ahead
        sentences.append(
            told.fill(name=one, other=other, times=times(most), winner=leader, won=won)
        )
    aid = {(ally, friend): n for ally, row in story.aid.items() for friend, n in row.items()}
    if aid:
        ally, friend = max(aid, key=aid.__getitem__)
        sentences.append(Tale.AIDED.fill(name=ally, other=friend, times=times(aid[ally, friend])))
    elif bonds := [pair for pair in pairs if is_bond(mutual(state, pair))]:
        one, other = max(bonds, key=lambda pair: mutual(state, pair).trust)
        sentences.append(Tale.CLOSEST.fill(name=one, other=other))
    return sentences


def _turning_points(state: State) -> list[str]:
    """Tell of the falls and of the timeline's breaking, in the order in which they came."""
    story, dated, felled = state.story, [], dict[str, list[str]]()
    dead = [name for name, character in state.characters.items() if not character.alive]
    for name, fall in story.falls.items():
        if name not in dead:
            continue
        earlier = len(felled.get(fall.winner, ()))
        if name in felled:
            told = Tale.FELL_IN_TURN
        elif earlier:
            told = {1: Tale.FELL_SECOND, 2: Tale.FELL_THIRD}.get(earlier, Tale.FELL_FOURTH)
        elif is_bond(mutual(state, (name, fall.winner))):
            told = Tale.FELL_TO_FRIEND
        else:
            told = Tale.FELL
        victims = listed(felled.get(name, ()))
        text = told.fill(name=name, names=victims, winner=fall.winner, tick=fall.tick)
        dated.append((fall.tick, text))
        felled.setdefault(fall.winner, []).append(name)
    if broke := story.broke:
        breaking = Broke.WITH_FINALE if state.consequences else Broke.PLAIN
        dated.append((broke.tick, breaking.fill(tick=broke.tick, cause=broke.cause)))
    sentences = [text for _, text in sorted(dated, key=lambda each: each[0])]
    if unrecorded := [name for name in dead if name not in story.falls]:
        sentences.insert(0, Tale.FELL_UNRECORDED.fill(names=listed(unrecorded)))
    return sentences


def _ending(state: State) -> list[str]:
    living, sentences = state.living(), []
    if falls := [(name, fall) for name, fall in state.story.falls.items() if name not in living]:
        name, fall = falls[-1]
        sentences.append(Tale.LAST_WORDS.fill(name=name, line=fall.last_words))
    if state.story.mended:
        return [*sentences, Tale.MENDED.fill(names=listed(living))]
    if len(living) > 1:
        return [*sentences, Tale.STILL_THERE.fill(names=listed(living))]
    if not living:
        return [*sentences, Tale.NOBODY_LEFT.fill()]
    last = state.characters[living[0]]
    told = Tale.ALONE_IN_FORM if last.form else Tale.ALONE
    alone = told.fill(name=living[0], own_form=last.form, battles=battles(last.wins))
    return [*sentences, alone, roles()[living[0]].epilogue]
