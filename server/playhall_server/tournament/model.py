"""A tournament apart from where it is played: its entrants, its bracket, and each match's terms.

A server and `playhall tournament` both use it, so the same seed gives them the same results.
"""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple, Self

from playhall.catalog import find_game
from playhall.competition import Cup
from playhall.dice import KEY_BYTES, Dice, key_from_seed
from playhall.errors import ErrorCode, Invalid, unknown
from playhall.game import AnyGame, Data, Options
from playhall.i18n import gettext, pgettext
from playhall.match import Match
from playhall.protocol.messages import Person
from playhall.protocol.requests import CreateTournament
from playhall.tournament.bracket import Bracket
from playhall.tournament.model import (
    MAX_BEST_OF,
    MAX_ENTRANTS,
    MIN_ENTRANTS,
    Entrant,
    Format,
    Pairing,
    Plan,
    TableSize,
)
from playhall_server.bots.registry import BotRegistry
from playhall_server.room.options import without_padding
from playhall_server.tournament.entrants import read_entrant, require_distinct

_LOTS_TRIED = 40


class MatchTerms(NamedTuple):
    """Everything that decides a match, if no person plays in it."""

    game: str
    options: Data
    names: list[str]
    levels: list[str | None]
    """The level of each seat's bot, or `None` for a person. It is empty in a game with no seats."""
    secret: bytes
    seeded: bool


@dataclass
class Tournament:
    """A tournament's plan, entrants and results. The names of its fields are the stored format."""

    title: str
    plan: Plan
    options: Data
    """The options that were asked for. Each goes to those of the games that have it."""
    secret: bytes
    """Every match's dice follow from this, so watching or skipping a match cannot change it."""
    seeded: bool
    created: float = field(default_factory=time.time)
    preset: str | None = None
    entrants: list[Entrant] = field(default_factory=list)
    groups: list[list[int]] = field(default_factory=list)
    """A preset's groups."""
    bracket: Bracket | None = None
    """This is `None` until the start."""

    @classmethod
    def create(
        cls,
        request: CreateTournament,
        installed: Mapping[str, AnyGame],
        bots: BotRegistry,
        me: Person | None = None,
    ) -> Self:
        """Return a tournament that has not started, or raise `Invalid`."""
        games = _games(request.games, installed)
        options = _checked_options(games, request.options)
        if not 1 <= request.best_of <= MAX_BEST_OF:
            raise _bad(
                gettext(
                    "A pairing is the best of 1 to {most}, not of {given}.",
                    most=MAX_BEST_OF,
                    given=request.best_of,
                )
            )
        seed, preset = request.seed, request.preset and request.preset.strip().lower()
        secret = secrets.token_bytes(KEY_BYTES) if seed is None else key_from_seed(seed)
        cup = None if preset is None else _draw(games[0], preset, secret)
        if cup and request.entrants:
            raise _bad(gettext("A preset has its own entrants. Give either a preset or entrants."))
        plan = Plan(
            format=_format(request.format, games, cup),
            games=[_table_size(game) for game in games],
            best_of=request.best_of,
            third_place=bool(cup and cup.third_place),
        )
        made = cls(_title(games, plan, preset), plan, options, secret, seed is not None)
        if cup:
            made.preset, made.entrants = preset, [Entrant(name=name) for name in cup.entrants]
            made.groups = [[cup.entrants.index(name) for name in group] for group in cup.groups]
        else:
            made.entrants = made.with_more(request.entrants, installed, bots, me)
        return made

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(each.player for each in self.entrants if each.player))

    def with_more(
        self,
        texts: Sequence[str],
        installed: Mapping[str, AnyGame],
        bots: BotRegistry,
        me: Person | None,
    ) -> list[Entrant]:
        """Return the entrants with these added, or raise `Invalid`."""
        check_entrant_count(len(self.entrants) + len(texts))
        games = [installed[size.game] for size in self.plan.games]
        entrants = [*self.entrants, *(read_entrant(text, games, bots, me) for text in texts)]
        require_distinct(entrants)
        return entrants

    def start(self) -> Bracket:
        if (count := len(self.entrants)) < MIN_ENTRANTS:
            raise _bad(
                gettext(
                    "A tournament needs at least {least} entrants, and has {entrants}.",
                    least=MIN_ENTRANTS,
                    entrants=count,
                )
            )
        self.bracket = Bracket.start(self.plan, count, self.groups)
        return self.bracket

    def players_in(self, pairing: Pairing) -> set[str]:
        return {player for side in pairing.playing if (player := self.entrants[side].player)}

    def next_match(self, pairing: Pairing, game: AnyGame) -> MatchTerms:
        """Return the terms of a pairing's next match."""
        seated = [self.entrants[side] for side in pairing.next_seats]
        names, options = [each.name for each in seated], _options_of(game, self.options)
        if game.competition:
            options |= game.competition.match_options(names, knockout=pairing.knockout)
        levels = [each.level for each in seated] if game.default_seats else []
        secret = _derived(self.secret, f"{pairing.number}:{len(pairing.results)}")
        return MatchTerms(game.key, options, names, levels, secret, self.seeded)


def secret_for_opening(game: AnyGame, options: Options, seats: int, secret: bytes) -> bytes:
    """Return a secret with which seat 0 opens, even in a game that draws lots for that."""
    for lot in range(_LOTS_TRIED if seats else 0):
        if not Match.start(game, options, seats, tried := _derived(secret, str(lot))).to_move:
            return tried
    return secret


def check_entrant_count(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise _bad(
            gettext(
                "A tournament has at most {most} entrants, not {entrants}.",
                most=MAX_ENTRANTS,
                entrants=entrants,
            )
        )


def _derived(secret: bytes, purpose: str) -> bytes:
    return blake2b(purpose.encode(), key=secret, digest_size=KEY_BYTES).digest()


def _games(keys: Sequence[str], installed: Mapping[str, AnyGame]) -> list[AnyGame]:
    games = [find_game(key, installed) for key in keys]
    if not games or len(set(games)) < len(games):
        raise _bad(
            gettext("A tournament has one game, and a game night has several different ones.")
        )
    for game in games:
        if not game.has_tournaments:
            raise _bad(
                gettext(
                    "{game} has no tournaments, because two sides cannot play it.", game=game.title
                )
            )
        if game.competition and len(games) > 1:
            raise _bad(
                gettext(
                    "{game} cannot be part of a game night, because it has no seats.",
                    game=game.title,
                )
            )
    return games


def _table_size(game: AnyGame) -> TableSize:
    if game.default_seats <= 2:
        return TableSize(game.key)
    return TableSize(game.key, game.default_seats, game.seat_counts[-1])


def _options_of(game: AnyGame, options: Data) -> Data:
    return {key: value for key, value in options.items() if key in game.options_type.model_fields}


def _checked_options(games: Sequence[AnyGame], options: Data) -> Data:
    """Return the options as they are stored, or raise `Invalid`."""
    known = [key for game in games for key in game.options_type.model_fields]
    competition = games[0].competition
    for key in options:
        if key not in known:
            raise Invalid(ErrorCode.BAD_OPTION, unknown(pgettext("unknown", "option"), key, known))
        if competition and key in competition.match_options(["", ""], knockout=True):
            raise Invalid(
                ErrorCode.BAD_OPTION,
                gettext("A tournament sets the option {option} itself.", option=key),
            )
    kept = dict(options)
    for game in games:
        game.parse_options(own := _options_of(game, options), "tournament")
        kept |= without_padding(game, own, "tournament")
    return kept


def _draw(game: AnyGame, preset: str, secret: bytes) -> Cup:
    presets = game.competition.presets if game.competition else {}
    if not game.competition or preset not in presets:
        raise _bad(unknown(pgettext("unknown", "{game} preset", game=game.title), preset, presets))
    return game.competition.draw(preset, Dice(secret).stream("draw"))


def _format(asked: Format | None, games: Sequence[AnyGame], cup: Cup | None) -> Format:
    if len(games) == 1:
        return asked or ("groups" if cup else "knockout")
    if asked not in (None, "league"):
        raise _bad(gettext("A game night is a league. The other formats have one game."))
    return "league"


def _title(games: Sequence[AnyGame], plan: Plan, preset: str | None) -> str:
    if preset and games[0].competition:
        return games[0].competition.presets[preset]
    kind = "cup" if plan.format == "groups" else plan.format
    return "Game night" if len(games) > 1 else f"{games[0].title} {kind}"


def _bad(message: str) -> Invalid:
    return Invalid(ErrorCode.BAD_TOURNAMENT, message)
