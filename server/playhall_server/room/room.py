"""A room: people come and go, and play one match after another.

A room is synchronous. Its methods take the time, and must be called in `Hall.transaction`.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from playhall.errors import ErrorCode, followed_by
from playhall.game import Result
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.ladder import PAUSE_SECONDS
from playhall.protocol.limits import BOTS_OFFERED_SECONDS, CHALLENGE_SECONDS
from playhall.protocol.messages import Left, Phase, RoomInfo, Said
from playhall.protocol.predictions import Pick
from playhall_server.effects.outbox import Client
from playhall_server.match import events
from playhall_server.match.context import ServerContext
from playhall_server.match.runner import MatchRunner
from playhall_server.match.seats import Seating
from playhall_server.room.access import RoomAccess
from playhall_server.room.chat import ChatLog
from playhall_server.room.describe import describe
from playhall_server.room.members import Members
from playhall_server.room.model import (
    Closed,
    Conduct,
    Finished,
    PendingStart,
    Playing,
    ReadOnlyRoom,
    RoomSettings,
    RoomState,
    Waiting,
)
from playhall_server.room.options import quick_options, require_playable_by, without_padding
from playhall_server.room.predictions import Predictions
from playhall_server.room.rated_matches import counted_result, next_match_is_rated, why_unrated
from playhall_server.room.seed_exchange import SeedExchange
from playhall_server.store import StoredMatch

INTERMISSION_SECONDS = 10.0
CROWD_REFRESH_SECONDS = 2.0
"""A crowd learns at most this late that its spectators have changed."""
_YOU_LEFT = gettext("You left.")


class Room(ReadOnlyRoom):
    """Every change to a room. What follows from its attributes is in `ReadOnlyRoom`.

    `TournamentRoom` and `MatchRoom` extend it, and override some of its private methods too.
    """

    parent: "Room | None" = None
    """The room of the tournament whose match is played here."""

    def __init__(
        self,
        code: str,
        server: ServerContext,
        settings: RoomSettings,
        seating: Seating,
        *,
        owner: str | None,
        access: RoomAccess,
        state: Waiting,
        matches: int = 0,
    ) -> None:
        """A room with no owner is one of the server's exhibitions."""
        self.code, self.server, self.settings, self.state = code, server, settings, state
        self.seating, self.matches = seating, matches
        self.changes = seating.changes
        self.members = Members(code, owner, access, seating, server.outbox, self.changes)
        self.chat = ChatLog(code, self.members.clients, server.outbox, self.changes, self.progress)
        self.predictions = Predictions()
        self._refresh_at = math.inf
        self.changes.mark()

    @property
    def children(self) -> Sequence["Room"]:
        return ()

    def child_changed(self, now: float) -> None:
        """React to a change in one of `children`, so that both are stored together."""

    def describe(self) -> RoomInfo:
        return describe(self)

    def configure(self, **settings: Any) -> None:
        """Change some fields of the room's settings."""
        self.changes.mark()
        if "options" in settings:
            game = settings.get("game", self.game)
            settings["options"] = without_padding(game, settings["options"], self.occasion)
            self.predictions.next_options = None
        old, self.settings = self.settings, replace(self.settings, **settings)
        if (old.game, old.options) != (self.game, self.settings.options):
            self.settings = replace(self.settings, position=None)
        if self.runner:
            self.runner.speed = self.settings.speed

    def close(self, why: str, *, void: bool = False) -> None:
        """Send everyone away. Unless it is `void`, an unfinished match is rated as abandoned."""
        self._retire_match(void=void)
        self._set_state(Closed())
        self.members.remove_all(why)

    def end_challenge(self, why: str) -> None:
        self._set_state(Closed())
        self.members.remove_all(why, ErrorCode.DECLINED)

    def send_info(self) -> None:
        """Describe the room to its members, if it has changed since they were last told.

        The end of a transaction calls this. So does code that is about to send a message which
        clients can understand only once they know of the change.
        """
        if self.changes.info:
            self.changes.info, self._refresh_at = False, math.inf
            if self.members:
                self.server.outbox.broadcast(self.members, self.describe())

    def _set_state(self, state: RoomState) -> None:
        self.changes.mark()
        self.state = state

    # People.

    def enter(self, client: Client, now: float, *, seat: bool, open_seat: bool = False) -> None:
        """Let a client in, and send it the room, the match and the chat.

        With `seat` it takes back its player's seats. With `open_seat` it takes an open one if its
        player has none.
        """
        members, has_seat = self.members, client.player in self.seating.players()
        if open_seat or (seat and has_seat):
            require_playable_by(self, client)
        if open_seat and not has_seat:
            self.server.writes.require_working()
            self.seating.seat_person(self.free_seat(), client)
        elif seat and has_seat:
            self._give_back_seats(client, now)
        if not self.running:
            self._resume(now)
        newcomer = client not in members
        members.add(client, now)
        self._replace_missing_owner()
        self._members_changed(now)
        if not self.start_if_ready(now):
            if not self.changes.info:
                self.server.outbox.send(client, self.describe())
            self.send_info()
            if self.runner:
                self.runner.send_snapshot([client], now)
        self._welcome(client)
        self.chat.send_history(client)
        if newcomer and not has_seat and len(members) > 1 and not members.crowded:
            text = gettext("{name} joined.") if open_seat else gettext("{name} is watching.")
            self.chat.notice_once(text.format(name=client.name))

    def leave(
        self, client: Client, now: float, code: ErrorCode = ErrorCode.LEFT, why: str = _YOU_LEFT
    ) -> None:
        """Take a client out for good, by its own choice or not. Nobody waits for it to return."""
        seated = bool(self.seating.held_by(client))
        self.members.remove(client, now)
        self.server.outbox.send(client, Left(room=self.code, code=code, message=why))
        if self.members:
            if seated and not self.slow:
                self.chat.notice_once(gettext("{name} left.", name=client.name))
            self.stop_waiting_for(client.player)
        else:
            others_awaited = self.members.absent_since.keys() - {client.player}
            if not (self.exhibition or others_awaited or self.worth_keeping):
                self.close(why)
                return
        self._members_changed(now)

    def disconnect(self, client: Client, now: float) -> None:
        """Take out a client whose connection was lost. Its player's place is kept for a while."""
        seated = bool(self.seating.held_by(client))
        self.members.remove(client, now)
        if seated and not self.slow:
            self.chat.notice(gettext("{name} lost the connection.", name=client.name))
        self._members_changed(now)

    def stop_waiting_for(self, player: str) -> None:
        """Give an absent player's seats to a bot, or open them between matches."""
        self.members.forget_absence(player)
        if self.phase != "playing":
            self.seating.release(player)
        elif self.slow and not self.members.access.is_removed(player):
            pass  # Only the clock can bring a stand-in.
        elif seats := self.seating.unattended(player):
            for seat in seats:
                self.seating.add_stand_in(seat)
            names = ", ".join(self.seating[seat].name for seat in seats)
            self.chat.notice(gettext("A bot stands in for {names}.", names=names))
            self._note_stand_ins(seats)
        self._replace_missing_owner()

    def _note_stand_ins(self, seats: list[int]) -> None:
        """Leave out of the result whoever gets a stand-in before their first move."""
        if isinstance(state := self.state, Playing):
            known, counted = (
                {*state.runner.participation.moved, *state.conduct.absent},
                why_unrated(self),
            )
            absent = (*state.conduct.absent, *(seat for seat in seats if seat not in known))
            self._set_state(replace(state, conduct=replace(state.conduct, absent=absent)))
            if (why := why_unrated(self)) and why != counted:
                self.chat.notice(why)

    def _give_back_seats(self, client: Client, now: float) -> None:
        own = {n: seat for n, seat in enumerate(self.seating) if seat.player == client.player}
        was_away = any(seat.connection is None or seat.level for seat in own.values())
        if self.runner:
            self.runner.restart_clock([n for n, seat in own.items() if seat.level], now)
        self.members.claim_seats(client)
        if was_away and not self.slow:
            known = self._has_been_here(client.player)
            text = gettext("{name} is back.") if known else gettext("{name} joined.")
            self.chat.notice(text.format(name=client.name))

    def _has_been_here(self, player: str) -> bool:
        """Return whether a seated player has been in the room, as anyone who sat down here has."""
        return True

    def _replace_missing_owner(self) -> None:
        # A spectator must not get power over a match that people are playing.
        if owner := self.members.replace_missing_owner(spectators_too=not self.at_stake):
            self.chat.notice(gettext("{name} now owns the room.", name=owner.name))

    def _members_changed(self, now: float) -> None:
        if self.members.crowded:
            self._refresh_at = min(self._refresh_at, now + CROWD_REFRESH_SECONDS)
        else:
            self.changes.mark()

    # Predictions.

    def predict(self, client: Client, winner: str | None, sides: list[str]) -> None:
        """Take a pick for the next match. Those that were made for other sides are dropped."""
        if sides != self.predictions.sides:
            self._tell_predictors(self.predictions.discard_picks())
            self.predictions.sides = sides
        self.predictions.predict(client, Pick(0, winner), sides, may_draw=True)
        self.picks_changed(client)

    def picks_changed(self, client: Client) -> None:
        self.changes.record = True
        self._tell_predictors([client.player])

    def _welcome(self, client: Client) -> None:
        """Send a client that has just entered its own predictions, which only it may see."""
        if client.player in self.predictions.rows:
            self._tell_predictors([client.player])

    def _tell_predictors(self, players: list[str]) -> None:
        self.predictions.send_own(self.code, players, self.members, self.server.outbox)

    # Starting a match.

    def request_start(self) -> None:
        """Ask for the next match. It begins in `start_if_ready`, once every seat is taken."""
        self._set_state(replace(self.state, start=self.state.start or PendingStart()))

    def cancel_start(self) -> None:
        self._set_state(replace(self.state, start=None))

    def set_rematch(self, players: list[str]) -> None:
        if isinstance(self.state, Finished):
            self._set_state(replace(self.state, rematch=tuple(players)))

    def reset(self) -> None:
        """Give up any running match, and wait for the next. A pending start is kept."""
        if isinstance(self.state, Waiting):
            self._set_state(replace(self.state, next_match_at=math.inf))
        else:
            self._retire_match()
            self._set_state(Waiting(start=self.state.start))

    def start_if_ready(self, now: float, *, vary: bool = False) -> bool:
        """Go on with a requested start. Return whether a match began, and was sent to everyone.

        With `vary`, the game picks other options, as it does between exhibitions.
        """
        waits = self.state.quick and self.phase == "waiting"
        if waits and (options := quick_options(self)) != self.settings.options:
            self.configure(options=options)
        if (start := self.state.start) is None:
            return False
        someone_away = self.state.quick and self.members.absent_since
        if self.seating.open_seats() or someone_away or self.server.writes.failure:
            if start.exchange:
                self._set_state(replace(self.state, start=PendingStart()))
            return False
        exchange = start.exchange or self._begin_seed_exchange(now, vary=vary)
        if not exchange.advance(now):
            return False
        self.cancel_start()
        try:
            self._begin_match(exchange, now)
        except Exception:
            self.chat.notice_once(gettext("The match could not be started, because of an error."))
            raise
        return True

    def _begin_seed_exchange(self, now: float, *, vary: bool) -> SeedExchange:
        secret, seeded = self._new_secret()
        clients, outbox = self.seating.connections(), self.server.outbox
        exchange = SeedExchange(self.code, secret, clients, outbox, seeded=seeded, vary=vary)
        self._set_state(replace(self.state, start=PendingStart(exchange)))
        if exchange.needs_answers:
            self.send_info()
            exchange.ask(now)
        return exchange

    def _begin_match(self, exchange: SeedExchange, now: float) -> None:
        if exchange.vary:
            drawn = self.predictions.next_options
            self.configure(options=drawn or self._varied_options(exchange.secret))
        runner = MatchRunner.begin(
            self._match_context(), self.matches + 1, self.game, self.match_options(),
            exchange.commitment, exchange.secret, now, rated=next_match_is_rated(self),
            position=self.settings.position,
        )  # fmt: skip
        runner.speed = self.settings.speed
        self._retire_match()
        self._set_state(Playing(runner=runner, quick=self.state.quick and not self.runner))
        self.matches += 1
        self._tell_predictors(self.predictions.close(runner.info.names))
        for client in self.seating.connections():
            self.server.visits.note_match(client, now)
        if self.settings.seed is not None and len(self.seating.players()) > 1:
            self.chat.notice_once(
                gettext("This room has a seed, so whoever made it can know the dice.")
            )
        self.send_info()
        runner.send_snapshot(self.members.clients, now)
        self._handle_events(runner, now)

    def restore(self, chat: list[Said], predictions: Predictions) -> None:
        """Give a room that is being loaded what its viewers had left in it."""
        self.chat.lines.extend(chat)
        self.predictions = predictions

    def restore_match(
        self, stored: StoredMatch, phase: Phase, now: float, *, paused: bool
    ) -> MatchRunner:
        """Go on with the stored match of a room that is being loaded."""
        runner = MatchRunner.recover(self._match_context(), self.game, self.matches, stored, now)
        runner.speed = self.settings.speed
        runner.pause(paused, now)
        kind = Playing if phase == "playing" else Finished
        self._set_state(kind(runner=runner, start=self.state.start, quick=self.state.quick))
        return runner

    def restore_conduct(self, conduct: Conduct) -> None:
        self._set_state(replace(self.state, conduct=conduct))

    def replace_lost_match(self) -> None:
        """Start a new match as soon as possible, because the stored one could not be loaded."""
        self._set_state(Waiting(start=PendingStart(), quick=self.state.quick, recovering=True))

    # Playing it.

    def play(self, client: Client, request: requests.Act | requests.Resign, now: float) -> int:
        """Play a person's action or resignation, and return the number of its step."""
        runner = self.require_match()
        try:
            if isinstance(request, requests.Act):
                return runner.act(client, request, now)
            return runner.resign(client, request, now)
        finally:
            self._handle_events(runner, now)

    def pause(self, paused: bool, now: float, spending: str | None = None) -> None:
        """Pause or resume. If a player is `spending` one of their pauses, it ends by itself."""
        self.require_match().pause(paused, now)
        if isinstance(state := self.state, Playing):
            pauses = (*state.conduct.pauses, *([spending] if spending else []))
            ends = now + PAUSE_SECONDS if spending else math.inf
            conduct = replace(state.conduct, pauses=pauses)
            self._set_state(replace(state, conduct=conduct, resumes_at=ends))

    def take_back_seats(self, client: Client, now: float) -> None:
        """Dismiss the bots that stand in for a client whose clock ran out."""
        runner = self.require_match()
        for seat in self.seating.held_by(client):
            runner.take_back(seat, now)
        self._handle_events(runner, now)
        self.send_info()
        runner.send_snapshot(self.members.clients, now)

    def _handle_events(self, runner: MatchRunner, now: float) -> None:
        for event in runner.take_events():
            match event:
                case events.StepPlayed(new_turn=new_turn):
                    self.server.counters.steps += 1
                    if new_turn and (runner.slow or self.members.absent_since):
                        self.changes.listing = True  # It says whose move it is.
                        self.changes.record |= runner.slow
                case events.FirstMove() if runner.info.rated:
                    self.changes.mark()  # From now on it costs that player to leave.
                case events.SeatTimedOut(seat):
                    self.chat.notice(
                        gettext(
                            "{name} ran out of time. A bot stands in.", name=self.seating[seat].name
                        )
                    )
                    self._note_stand_ins([seat])
                case events.SeatTakenBack(seat):
                    self.chat.notice(gettext("{name} is back.", name=self.seating[seat].name))
                case events.BotFailed(seat):
                    self.chat.notice(event.notice(self.seating[seat].name))
                case events.BudgetSpent():
                    runner.pause(True, now)
                    paused = gettext("The match is paused.")
                    self.chat.notice_once(followed_by(paused, self.server.storage_budget.rule))
                case events.MatchEnded(result):
                    self._finish_match(runner, result, now)
        if runner.recording_full and not self.server.writes.failure:
            self._continue_match(runner.continuation(now), now)

    def _continue_match(self, runner: MatchRunner, now: float) -> None:
        assert isinstance(self.state, Playing)
        self._set_state(replace(self.state, runner=runner))
        self.matches += 1
        self.send_info()
        runner.send_snapshot(self.members.clients, now)
        self.chat.notice(gettext("This match has filled one replay, and goes on in another."))

    def _finish_match(self, runner: MatchRunner, result: Result, now: float) -> None:
        self._retire_match()
        next_at = now + INTERMISSION_SECONDS if self.settings.repeat else math.inf
        stood_in = tuple(sorted(self.stood_in_seats))
        start, conduct = self.state.start, replace(self.state.conduct, stood_in=stood_in)
        self._set_state(
            Finished(runner=runner, start=start, next_match_at=next_at, conduct=conduct)
        )
        self.seating.credit_wins(result.ranks_of(len(self.seating)))
        if self.takes_predictions:
            winner = None if result.winner is None else runner.info.names[result.winner]
            self._tell_predictors(self.predictions.settle(0, winner))
            if self.settings.repeat:
                self.predictions.next_options = self._varied_options(self._new_secret()[0])
        self.seating.release_stand_ins()
        self._replace_missing_owner()

    def _retire_match(self, *, void: bool = False) -> None:
        """Stop the bots of a match that has ended or is given up, and count it unless `void`."""
        if not void and (result := counted_result(self)):
            self.server.writes.open.counted_results.append(result)
        if self.phase == "playing":
            self.require_match().dismiss_bots()
            self.server.counters.ended += 1

    def halt(self, now: float) -> None:
        """Stop after a bug. The match is kept but paused, so that the bug is not hit again."""
        self.chat.notice(gettext("The match stopped on a server error, which has been logged."))
        if self.exhibition:
            self._retire_match()
            self._set_state(Waiting(next_match_at=now + INTERMISSION_SECONDS))
            return
        self._set_state(replace(self.state, start=None, next_match_at=math.inf))
        if self.runner:
            self.pause(True, now)

    # Time.

    def wake(self, now: float) -> None:
        if not self.running or self.server.writes.failure:
            return
        if now >= self._timers_due:
            self._run_timers(now)
        if runner := self.state.runner:
            try:
                runner.wake(now)
            finally:
                self._handle_events(runner, now)

    def checkpoint(self, now: float) -> None:
        if self.runner:
            self.runner.checkpoint(now)

    def resume_after_outage(self, now: float) -> None:
        """Go on, now that the store works again."""
        if self.running:
            self._resume(now)
            self.chat.notice(gettext("The server can save again, and play goes on."))
            if not self.start_if_ready(now) and self.runner:
                self.runner.send_snapshot(self.members.clients, now)

    def _resume(self, now: float) -> None:
        """Restart every timer, because time in which the room stood still does not count."""
        self.members.restart_absences(now)
        state = self.state
        if state.runner:
            state.runner.resume(now)
        if isinstance(state, Waiting) and state.quick and not state.bots_offered:
            self._set_state(replace(state, offer_bots_at=now + BOTS_OFFERED_SECONDS))
        elif isinstance(state, Waiting) and state.invited:
            self._set_state(replace(state, lapses_at=now + CHALLENGE_SECONDS))
        elif isinstance(state, Playing) and state.runner.paused and self.contested:
            self._set_state(replace(state, resumes_at=now + PAUSE_SECONDS))
        elif isinstance(state, Finished) and self.settings.repeat:
            self._set_state(replace(state, next_match_at=now + INTERMISSION_SECONDS))

    def _run_timers(self, now: float) -> None:
        if self.state.start and self.state.start.exchange:
            self.start_if_ready(now)
        for player, since in list(self.members.absent_since.items()):
            if now >= since + self.server.settings.stand_in_after:
                self.stop_waiting_for(player)
                self.start_if_ready(now)
        if isinstance(self.state, Playing) and now >= self.state.resumes_at:
            self.pause(False, now)
        if isinstance(self.state, Waiting) and self.invited and now >= self.state.lapses_at:
            self.end_challenge(gettext("The challenge was not answered."))
        if now >= self._refresh_at:
            self.changes.mark()
        if isinstance(self.state, Waiting) and now >= self.state.offer_bots_at:
            self._set_state(replace(self.state, offer_bots_at=math.inf, bots_offered=True))
        if now < self.state.next_match_at:
            return
        if wait := self.server.storage_budget.wait(self.members.origin, now):
            self._set_state(replace(self.state, next_match_at=now + wait + INTERMISSION_SECONDS))
        else:
            self._set_state(replace(self.state, next_match_at=math.inf))
            self.request_start()
            self.start_if_ready(now, vary=True)
