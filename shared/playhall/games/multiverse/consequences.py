"""The option `consequences`, in which feelings decide who fights, who wins, and how it all ends."""

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.happenings import (
    DEFEAT_CHANCE,
    adjust,
    adjust_stability,
    join,
    report,
    settle_battle,
)
from playhall.games.multiverse.model import Emotions, State
from playhall.games.multiverse.relations import (
    Pair,
    felt,
    is_bond,
    is_feud,
    living_pairs,
    mutual,
    weighted_choice,
)
from playhall.games.multiverse.sentences import Report, listed

CALM_BATTLE_CHANCE, RIVALRY_BATTLE_CHANCE = 0.02, 0.14
"""The chance of a battle in a tick is the first, plus the second at a rivalry of 100."""
DUEL_CHANCE = 0.7
"""The chance that a challenge which was just accepted is fought at once."""
STRAIN_CHANCE = 0.2
"""The chance in a tick that one pair is tested. A feud costs stability, and a bond gives some."""
ALLY_CHANCE = 0.6
"""The chance that an onlooker joins a fighter with whom they have a bond, at a trust of 100."""
NOTABLE_SWAY = 10
"""A mood is reported if it changes a fighter's strength by this many percent."""
ROUND_TICKS = 2
"""A round of the finale comes once in this many ticks, which leaves time to speak of it."""
FINALE_DEFEAT_CHANCE = 0.5
ROUNDS_TO_MEND = 3
MENDED_STABILITY = 50


def play_tick(state: State, said: Event, draws: Stream) -> list[Event]:
    """Return what the characters' feelings bring about in a tick, after the line `said`."""
    if state.story.finale is not None:
        state.story.finale += 1
        return [] if state.story.finale % ROUND_TICKS else _finale_round(state, draws)
    hottest = max(tie.rivalry for tie in living_pairs(state).values())
    if (said["topic"], said["tone"]) == ("answer", "fight") and draws.chance(DUEL_CHANCE):
        names = said["other"], said["who"]
        text = Report.ACCEPTED.fill(name=names[1], other=names[0])
        cause = report(state, "battle", text, type="challenge", who=names[1], other=names[0])
        return [cause, *_fight(state, names, draws)]
    if draws.chance(CALM_BATTLE_CHANCE + RIVALRY_BATTLE_CHANCE * hottest / 100):
        return battle(state, draws)
    return _strain(state, draws) if draws.chance(STRAIN_CHANCE) else []


def battle(state: State, draws: Stream, among: list[Pair] | None = None) -> list[Event]:
    """Let two characters fight. The greater their rivalry, the likelier it is to be them."""
    ties = living_pairs(state)
    pair = weighted_choice({p: 100 + ties[p].rivalry ** 2 for p in among or ties}, draws)
    one, other = pair
    if felt(state, other, one).rivalry > felt(state, one, other).rivalry:
        one, other = other, one
    events = []
    if ties[pair].rivalry > ties[pair].trust:
        text = Report.PICKED_A_FIGHT.fill(name=one, other=other, level=ties[pair].rivalry)
        events.append(report(state, "battle", text, type="challenge", who=one, other=other))
    return [*events, *_fight(state, (one, other), draws)]


def sway(emotions: Emotions) -> int:
    """Return the percentage by which a fighter's anger and fear change their strength."""
    return 3 * (emotions.anger - emotions.fear) // 4


def watch_stability(state: State, draws: Stream) -> list[Event]:
    """Begin the finale if stability has reached 0, or call it off if a patch has raised it."""
    story = state.story
    if state.stability:
        story.finale, story.held = None, 0
    if state.stability or story.finale is not None or state.over():
        return []
    story.finale = 0
    events = [join(state, name, draws) for name in state.absent()]
    return [*events, report(state, "event", Report.FINALE.fill(), type="finale")]


def _fight(state: State, names: Pair, draws: Stream) -> list[Event]:
    """Decide a battle. Each side's chance of winning is its share of the strength."""
    events, strength = [], {}
    for name in names:
        fighter = state.characters[name]
        percent = sway(fighter.emotions)
        strength[name] = 1 + fighter.power * (100 + percent) // 100
        if abs(percent) >= NOTABLE_SWAY:
            mood = Report.ANGRY if percent > 0 else Report.AFRAID
            text = mood.fill(name=name, change=f"{percent:+}%")
            events.append(report(state, "battle", text, type="sway", who=name, percent=percent))
    allies = _find_allies(state, names, draws)
    for ally, friend in allies.items():
        strength[friend] += state.characters[ally].power // 2
    winner = weighted_choice(strength, draws)
    loser = names[names[0] == winner]
    for ally, friend in allies.items():
        text = Report.HELPED.fill(
            name=ally, other=friend, level=mutual(state, (ally, friend)).trust
        )
        details = {"who": ally, "other": friend, "won": friend == winner}
        events.append(report(state, "battle", text, type="ally", **details))
    in_finale = state.story.finale is not None
    fatal = draws.chance(FINALE_DEFEAT_CHANCE if in_finale else DEFEAT_CHANCE)
    spared = fatal and is_bond(mutual(state, names))
    events += settle_battle(state, names, winner, fatal and not spared, draws)
    if spared:
        text = Report.SPARED.fill(name=winner, other=loser, level=mutual(state, names).trust)
        events.append(report(state, "battle", text, type="spare", who=winner, other=loser))
    _change_feelings(state, winner, loser, allies)
    return events


def _find_allies(state: State, names: Pair, draws: Stream) -> dict[str, str]:
    """Return each onlooker who joins the battle, with the fighter whom they join."""
    allies = {}
    weaker_first = sorted(names, key=lambda name: state.characters[name].power)
    for onlooker in (name for name in state.living() if name not in names):
        ties = {name: mutual(state, (onlooker, name)) for name in weaker_first}
        trust = {name: tie.trust for name, tie in ties.items() if is_bond(tie)}
        if trust and draws.chance(ALLY_CHANCE * max(trust.values()) / 100):
            allies[onlooker] = max(trust, key=trust.__getitem__)
    return allies


def _change_feelings(state: State, winner: str, loser: str, allies: dict[str, str]) -> None:
    """Change the feelings of everyone whom a battle concerned."""
    adjust(state.characters[winner].emotions, anger=-15, fear=-5)
    adjust(felt(state, loser, winner), rivalry=6)
    for ally, friend in allies.items():
        adjust(felt(state, friend, ally), trust=8, rivalry=-4)
    if state.characters[loser].alive:
        return
    for name in (name for name in state.living() if winner not in (name, allies.get(name))):
        if is_bond(mutual(state, (name, loser))):
            adjust(state.characters[name].emotions, anger=30)
            adjust(felt(state, name, winner), trust=-30, rivalry=30)
        else:
            adjust(felt(state, name, winner), trust=-15)


def _strain(state: State, draws: Stream) -> list[Event]:
    """Let one random pair change the stability: down if they feud, and up if they have a bond."""
    ties = living_pairs(state)
    pair = draws.choice(list(ties))
    one, other = draws.shuffled(pair)
    if is_feud(ties[pair]):
        kind, change, told = "feud", -draws.between(3, 6), Report.FEUD
    elif is_bond(ties[pair]) and state.stability < 100:
        kind, change, told = "bond", min(draws.between(1, 3), 100 - state.stability), Report.BOND
    else:
        return []
    adjust_stability(state, change)
    text = told.fill(name=one, other=other, change=f"{change:+}%")
    return [report(state, "event", text, type=kind, who=one, other=other, change=change)]


def _finale_round(state: State, draws: Stream) -> list[Event]:
    """Let two who have no bond fight or, if all have one, let them hold the timeline together."""
    story = state.story
    if rivals := [pair for pair, tie in living_pairs(state).items() if not is_bond(tie)]:
        story.held = 0
        return battle(state, draws, rivals)
    story.held += 1
    if story.held == ROUNDS_TO_MEND:
        story.mended, state.stability = True, MENDED_STABILITY
    text = Report.HELD.fill(names=listed(state.living()), held=story.held, rounds=ROUNDS_TO_MEND)
    return [report(state, "event", text, type="hold")]
