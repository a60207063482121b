"""Checks a replay by running its actions through the rules, and reports each player's luck."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from playhall.catalog import games, not_installed
from playhall.dice import Dice
from playhall.errors import Refused, quote
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.match import RESIGN, Match, Step
from playhall.replay import Header, PoseRecord, Replay, StepRecord
from playhall.variants import header_version


@dataclass(frozen=True)
class Luck:
    """What one player could expect from the dice, and what they got, in the game's `luck_unit`."""

    name: str
    expected: float
    got: float


@dataclass(frozen=True)
class Verdict:
    """The outcome of checking a replay."""

    status: Literal["verified", "consistent", "unchecked", "failed"]
    """`consistent` means that the match follows from its key, but the host may have influenced that
    key. `unchecked` means that the check could not be run, not that anything is wrong.
    """
    message: str
    luck: list[Luck] = field(default_factory=list)
    luck_unit: str = ""

    @property
    def sound(self) -> bool:
        """Whether the check was run and found nothing wrong."""
        return self.status in ("verified", "consistent")


def verify(replay: Replay, game: AnyGame | None = None) -> Verdict:
    """Run a replay again, and compare every step. By default, use the installed game."""
    header = replay.header
    if not (game := game or games().get(header.game)):
        return Verdict("unchecked", not_installed(header.game))
    if why := why_not_runnable(header, game):
        return Verdict("unchecked", why)
    if replay.secret is None:
        if replay.result is None:
            return Verdict(
                "unchecked", gettext("The match is unfinished, so its secret is not out yet.")
            )
        return Verdict("failed", gettext("The match is over, but its secret is missing."))
    if not header.seal.opened_by(replay.secret):
        return Verdict(
            "failed", gettext("The secret, or a player's share, is not the one committed to.")
        )
    try:
        key = header.seal.key(replay.secret)
        if fault := _first_difference(replay, game, key):
            return Verdict("failed", fault)
        luck = _luck(replay, game, key)
    except Exception as error:  # A file can hold anything, and the rules trust what they are given.
        return Verdict(
            "failed",
            gettext("It holds something that the rules cannot take: {error}.", error=quote(error)),
        )
    shares = [share.value for share in header.seal.shares]
    verified = bool(shares) and all(shares) and not header.continues
    if header.continues:
        text = gettext(
            "All {steps} steps follow from step {step} of another match, which is taken on trust."
        )
    elif verified:
        text = gettext("All {steps} steps follow from the secret and the players' own randomness.")
    elif shares:  # By leaving a share out, the host could have chosen between several keys.
        text = gettext(
            "All {steps} steps follow from the key, but a player's share was never revealed."
        )
    elif header.seal.seeded:
        text = gettext("All {steps} steps follow from the seed that the room was made with.")
    else:
        text = gettext("All {steps} steps follow from the server's secret alone.")
    message = text.format(steps=len(replay.steps) - 1, step=header.continues_at)
    return Verdict("verified" if verified else "consistent", message, luck, game.luck_unit)


def why_not_runnable(header: Header, game: AnyGame) -> str | None:
    """Return why these rules cannot run a match again, or `None` if they can."""
    if header.version != header_version(game, header.options):
        return gettext(
            "It was played under version {played} of {game}'s rules, and these are version "
            "{version}, so it cannot be run again here.",
            played=header.version,
            game=game.title,
            version=game.version,
        )
    if header.upgraded_from:
        return gettext(
            "It began under version {first} of {game}'s rules, and went on under version {last}, "
            "so it cannot be run again.",
            first=header.upgraded_from,
            game=game.title,
            last=header.version,
        )
    if header.continues and (header.continues_at is None or not game.shows_its_state):
        return gettext("It continues another match, so it cannot be run from a setup.")
    return None


def run_again(replay: Replay, game: AnyGame, key: bytes) -> Iterator[tuple[Match, Step | None]]:
    """Yield one match after its setup, and again after each of the replay's steps.

    It raises `Refused` at a step that cannot be played.
    """
    match, poses = _opening(replay, game, key), {pose.tick: pose for pose in replay.poses}
    yield match, None
    for record in replay.steps[1:]:
        yield match, _play(match, record, poses, len(replay.header.levels))


def _opening(replay: Replay, game: AnyGame, key: bytes) -> Match:
    header, first = replay.header, replay.steps[0]
    if header.continues:
        return Match(game, game.load(first.view), Dice(key), went_out=list(first.out))
    return Match.start(game, game.parse_options(header.options), len(header.levels), key)


def _first_difference(replay: Replay, game: AnyGame, key: bytes) -> str | None:
    """Describe the first way in which the replay differs from the rules, or return `None`."""
    number, header = 0, replay.header
    try:
        options = game.parse_options(header.options)
        if len(header.names) != len(header.levels or game.sides(options)):
            return gettext("Its names do not match its seats.")
        rerun = run_again(replay, game, key)
        for number, record in enumerate(replay.steps):
            match, step = next(rerun)
            ours = StepRecord.of(match, step, record.serial)
            for name, mine, theirs in zip(StepRecord._fields, ours, record, strict=True):
                if (list(mine) if name == "events" else mine) != theirs:  # type: ignore[arg-type]
                    return gettext(
                        "Step {step} differs from what the rules give, in its {field}.",
                        step=number,
                        field=name,
                    )
    except Refused as refusal:
        return gettext("Step {step} differs: {reason}", step=number, reason=refusal.translatable)
    return None if match.result else gettext("The steps after {step} are missing.", step=number)


def _play(match: Match, record: StepRecord, poses: dict[int, PoseRecord], seats: int) -> Step:
    """Play the step that the record describes, or raise `Refused` if that is impossible.

    Ticks run up to the record's tick. If one of them makes a step, that step is returned. Otherwise
    the record's action is played.
    """
    if match.result:
        raise Refused("differs", gettext("the match was already over."))
    while match.game.tick_seconds and match.ticks < record.tick:
        step, pose = match.tick(), match.game.pose(match.state)
        if pose and (recorded := poses.get(match.ticks)) and recorded[1:] != pose:
            raise Refused(
                "differs",
                gettext("the pose at tick {tick} is not the rules' one.", tick=match.ticks),
            )
        if step:
            return step
    if record.action is None:
        raise Refused("differs", gettext("nothing happens there."))
    if record.action == RESIGN and record.seat in range(seats):
        return match.resign(record.seat or 0)
    return match.act(record.seat, record.action)


def _luck(replay: Replay, game: AnyGame, key: bytes) -> list[Luck]:
    header = replay.header
    if not game.luck_unit:
        return []
    draws = [] if header.continues else [*game.opening_luck(_opening(replay, game, key).state)]
    draws += [each for step in replay.steps for event in step.events for each in game.luck(event)]
    totals = [[0.0, 0.0] for _ in header.names]
    for seat, expected, got in draws:
        totals[seat][0] += expected
        totals[seat][1] += got
    return [Luck(name, *total) for name, total in zip(header.names, totals, strict=True)]
