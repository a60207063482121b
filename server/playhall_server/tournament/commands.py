"""What each request does to a tournament, and who may make it.

A command that raises `Refused` has changed nothing. The caller advances the tournament afterwards.
"""

from collections.abc import Sequence

from playhall.errors import ErrorCode, Invalid, Refused, unknown
from playhall.i18n import gettext, pgettext
from playhall.protocol import requests
from playhall.protocol.predictions import Pick
from playhall.text import fold
from playhall.tournament.bracket import Bracket
from playhall.tournament.model import Entrant, Pairing, Plan
from playhall_server.effects.outbox import Client
from playhall_server.tournament.entrants import read_entrant, unused_name
from playhall_server.tournament.model import check_entrant_count
from playhall_server.tournament.room import TournamentRoom
from playhall_server.tournament.rounds import MOST_FEATURED

MOST_MATCHES = 1200
"""The most that a server's tournament may need, if every series went its whole length."""


class _Grouped(int):
    """A number that English writes as 1,200, and that other languages get without the comma."""

    def __format__(self, specification: str) -> str:
        return f"{int(self):,}"


def check_match_count(plan: Plan, entrants: int) -> None:
    """Raise `Invalid` if a server cannot hold a tournament of this size."""
    check_entrant_count(entrants)
    pairings = entrants * (entrants - 1) // 2 if plan.format == "league" else entrants - 1
    if entrants > 1 and plan.format != "knockout" and pairings <= MOST_MATCHES:
        bracket = Bracket.start(plan, entrants)
        knockout = 3 * len(bracket.groups) if plan.format == "groups" else 0
        pairings = len(bracket.pairings) + knockout
    if (matches := pairings * plan.best_of) > MOST_MATCHES:
        raise Invalid(
            ErrorCode.BAD_TOURNAMENT,
            gettext(
                "A tournament here has at most {most} matches, and with {entrants} entrants this "
                "one could need {matches}.",
                most=_Grouped(MOST_MATCHES),
                entrants=entrants,
                matches=_Grouped(matches),
            ),
        )


def require_organiser(room: TournamentRoom, client: Client) -> None:
    if client.player != room.organiser:
        raise Refused(
            ErrorCode.NOT_ORGANISER, gettext("Only the tournament's organiser can do that.")
        )


# Before the start.


def enter(
    room: TournamentRoom, client: Client, request: requests.EnterTournament, now: float
) -> None:
    if competition := room.game.competition:
        raise Refused(
            ErrorCode.BAD_ENTRANT,
            gettext(
                "Only a {competitor} can enter. Adopt one.", competitor=gettext(competition.noun)
            ),
        )
    if client.player in room.tournament.players:
        raise Refused(ErrorCode.BAD_ENTRANT, gettext("You have already entered."))
    entrants = room.tournament.entrants
    entrant = Entrant(name=unused_name(client.name, entrants), player=client.player)
    _set_entrants(room, [*entrants, entrant])
    room.chat.notice_once(gettext("{name} has entered.", name=entrant.name))


def add(room: TournamentRoom, client: Client, request: requests.AddEntrants, now: float) -> None:
    games, bots = room.server.games, room.server.bot_registry
    _set_entrants(room, room.tournament.with_more(request.entrants, games, bots, client.person))


def fill(
    room: TournamentRoom, client: Client, request: requests.FillTournament, now: float
) -> None:
    if room.game.competition:
        raise Refused(ErrorCode.BAD_ENTRANT, gettext("{game} has no bots.", game=room.game.title))
    check_entrant_count(request.size)
    games = [room.server.games[size.game] for size in room.tournament.plan.games]
    bot = read_entrant(request.level, games, room.server.bot_registry, None)
    entrants = list(room.tournament.entrants)
    while len(entrants) < request.size:
        name = unused_name(f"{bot.name.title()[:16]} bot", entrants)
        entrants.append(Entrant(name=name, level=bot.level))
    _set_entrants(room, entrants)


def start(
    room: TournamentRoom, client: Client, request: requests.StartTournament, now: float
) -> None:
    _require_not_started(room)
    room.server.storage_budget.require(room.origin, now)
    room.start()


def _set_entrants(room: TournamentRoom, entrants: list[Entrant]) -> None:
    _require_not_started(room)
    if room.tournament.preset:
        raise Refused(ErrorCode.BAD_ENTRANT, gettext("The entrants of a preset cannot be changed."))
    check_match_count(room.tournament.plan, len(entrants))
    room.tournament.entrants = entrants
    room.changes.mark()


def _require_not_started(room: TournamentRoom) -> None:
    if room.tournament.bracket:
        raise Refused(
            ErrorCode.TOO_LATE, gettext("The tournament has already started. You can follow it.")
        )


# At any time.


def withdraw(room: TournamentRoom, client: Client, request: requests.Withdraw, now: float) -> None:
    entrants = room.tournament.entrants
    leaving = [n for n, entrant in enumerate(entrants) if entrant.player == client.player]
    if request.entrant is not None:
        if (named := _find(room, request.entrant)) not in leaving:
            require_organiser(room, client)
        leaving = [named]
    if not leaving:
        raise Refused(ErrorCode.BAD_ENTRANT, gettext("You have not entered this tournament."))
    if (bracket := room.tournament.bracket) and set(leaving).isdisjoint(bracket.still_in()):
        raise Refused(
            ErrorCode.TOO_LATE,
            gettext("{name} has no more to play.", name=entrants[leaving[0]].name),
        )
    _take_out(room, leaving, now)


def kick(room: TournamentRoom, client: Client, request: requests.Kick, now: float) -> None:
    require_organiser(room, client)
    player, rooms = request.player, [room, *room.children]
    if player == client.player:
        raise Refused(ErrorCode.ILLEGAL, gettext("You cannot remove yourself. Withdraw instead."))
    if player not in (*room.players, *(each.player for r in rooms for each in r.members)):
        raise Refused(ErrorCode.NO_PLAYER, gettext("That player is not in the tournament."))
    if any(
        r.at_stake and player in r.seating.players() and r.require_match().info.rated for r in rooms
    ):
        raise Refused(
            ErrorCode.IN_PROGRESS, gettext("A player cannot be removed from a rated match.")
        )
    room.members.access.remove(player)
    if entered := [n for n, each in enumerate(room.tournament.entrants) if each.player == player]:
        _take_out(room, entered, now)
    why = gettext("The organiser removed you from the tournament.")
    for child in room.children:
        with room.host.transaction(child, now):
            for each in [each for each in child.members if each.player == player]:
                child.leave(each, now, ErrorCode.REMOVED, why)
    for each in [each for each in room.members if each.player == player]:
        room.leave(each, now, ErrorCode.REMOVED, why)
    room.changes.mark()


def cancel(
    room: TournamentRoom, client: Client, request: requests.CancelTournament, now: float
) -> None:
    room.close(gettext("The organiser has cancelled the tournament."))


def _take_out(room: TournamentRoom, leaving: Sequence[int], now: float) -> None:
    entrants = room.tournament.entrants
    if not (bracket := room.tournament.bracket):
        _set_entrants(room, [each for n, each in enumerate(entrants) if n not in leaving])
        return
    leaving = [entrant for entrant in leaving if entrant in bracket.still_in()]
    room.rounds.give_up(leaving, now)
    for entrant in leaving:
        bracket.withdraw(entrant)
        room.chat.notice(gettext("{name} has withdrawn.", name=entrants[entrant].name))
    room.bracket_changed()


def _find(room: TournamentRoom, text: str) -> int:
    names, competition = room.tournament.names, room.game.competition
    wanted = fold(competition.find(text) if competition else text.strip())
    if wanted not in (folded := list(map(fold, names))):
        raise Invalid(ErrorCode.BAD_ENTRANT, unknown(pgettext("unknown", "entrant"), text, names))
    return folded.index(wanted)


# During the rounds.


def skip(room: TournamentRoom, client: Client, request: requests.Skip, now: float) -> None:
    _running_bracket(room)
    if room.rounds.in_break:
        room.rounds.end_break()
    room.rounds.skipping = None if request.to == "play" else request.to
    room.changes.mark()


def show_live(room: TournamentRoom, client: Client, request: requests.ShowLive, now: float) -> None:
    pairing = _pairing_without_people(room, request.pairing)
    if pairing.number in room.rounds.featured:
        return
    if pairing.places or (room.rounds.has_begun(pairing) and room.tournament.plan.best_of == 1):
        raise Refused(ErrorCode.TOO_LATE, gettext("That match has been played. Watch its replay."))
    if not room.rounds.feature(pairing):
        raise Refused(
            ErrorCode.TOO_MANY_ROOMS,
            gettext("At most {most} matches of a round are played live.", most=MOST_FEATURED),
        )


def predict(room: TournamentRoom, client: Client, request: requests.Predict, now: float) -> None:
    _require_unseeded(room)
    if request.pairing is None:
        raise Invalid(ErrorCode.BAD_PREDICTION, "Say which pairing the prediction is for.")
    pairing = _pairing_without_people(room, request.pairing)
    if pairing.places or not room.rounds.in_break:
        raise Refused(
            ErrorCode.TOO_LATE, gettext("Predictions for this round closed when it began.")
        )
    sides = [room.tournament.entrants[side].name for side in pairing.playing]
    pick = Pick(pairing.number, request.winner)
    room.predictions.predict(client, pick, sides, may_draw=not pairing.knockout)
    room.picks_changed(client)


def adopt(room: TournamentRoom, client: Client, request: requests.Adopt, now: float) -> None:
    """Back a competitor, which has its matches played live and, with no seed, earns points."""
    if not room.game.competition:
        raise Refused(ErrorCode.BAD_ENTRANT, gettext("People and bots cannot be adopted."))
    entrant, names = _find(room, request.entrant), room.tournament.names
    if bracket := room.tournament.bracket:
        still_in = [names[each] for each in bracket.still_in()]
        if names[entrant] not in still_in:
            raise Refused(
                ErrorCode.TOO_LATE, gettext("{name} has no more to play.", name=names[entrant])
            )
        if (
            room.rounds.begun >= 0
            and (old := room.predictions.adopted_by(client.player)) in still_in
        ):
            raise Refused(
                ErrorCode.TOO_LATE, gettext("You stay with {name} until it is out.", name=old)
            )
        if any(entrant in bracket.pairings[each.pairing].sides for each in room.rounds.live):
            raise Refused(
                ErrorCode.TOO_LATE,
                gettext("Adopt {name} once its match is over.", name=names[entrant]),
            )
    room.predictions.adopt(client, names[entrant])
    room.picks_changed(client)
    room.changes.mark()


def _require_unseeded(room: TournamentRoom) -> None:
    if not room.takes_predictions:
        raise Refused(
            ErrorCode.BAD_PREDICTION,
            gettext("A seeded tournament takes no predictions, because its results can be known."),
        )


def _running_bracket(room: TournamentRoom) -> Bracket:
    if not (bracket := room.tournament.bracket):
        raise Refused(ErrorCode.NO_MATCH, gettext("The tournament has not started yet."))
    if bracket.over:
        raise Refused(ErrorCode.TOO_LATE, gettext("The tournament is over."))
    return bracket


def _pairing_without_people(room: TournamentRoom, number: int) -> Pairing:
    """Return a pairing of the current round, or raise `Refused`."""
    bracket = _running_bracket(room)
    if number >= len(bracket.pairings) or bracket.pairings[number].round > bracket.round:
        raise Refused(
            ErrorCode.NO_MATCH, gettext("This round has no pairing {number}.", number=number)
        )
    if (pairing := bracket.pairings[number]).round < bracket.round:
        raise Refused(ErrorCode.TOO_LATE, gettext("That pairing has been played."))
    if room.tournament.players_in(pairing):
        raise Refused(
            ErrorCode.BAD_PREDICTION, gettext("That is only for pairings with no people in them.")
        )
    return pairing
