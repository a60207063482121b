"""The `Game` class of World Nations Sim, which connects the simulation to the platform."""

from dataclasses import asdict

from playhall.dice import Dice, Stream
from playhall.game import Data, Event, Figure, Game, Pose, Result
from playhall.games.nations import pool, pose
from playhall.games.nations.cups import NationsCups
from playhall.games.nations.engine import play
from playhall.games.nations.figures import figures
from playhall.games.nations.model import NOBODY, Entry, Player, State, Team
from playhall.games.nations.options import NationsOptions
from playhall.games.nations.pitch import TEAM_SIZE, TICK
from playhall.games.nations.teams import make_teams, ratings
from playhall.games.nations.upgrade import from_version_1
from playhall.games.nations.view import NationsEvent, NationsView

FEED_LINES = 6
FEED_EVENT_TYPES = ("kickoff", "saved", "woodwork", "close", "goal", "full_time")
REMARK_EVENT_TYPES = ("push_up", "all_out", "shootout", "penalty")
"""These lines of the feed are kept apart, because a client of version 1 cannot show them."""


class Nations(Game[NationsOptions, State, None]):
    key = "nations"
    title = "World Nations Sim"
    version = 2
    seat_counts = range(1)
    default_seats = 0
    tick_seconds = TICK
    length_unit = "ticks"
    competition = NationsCups()
    view_type = NationsView
    event_type = NationsEvent

    def setup(self, options: NationsOptions, seats: int, dice: Dice) -> State:
        home, away = pool.find(options.home), pool.find(options.away)
        teams = make_teams(
            home._replace(elo=options.home_elo or home.elo),
            away._replace(elo=options.away_elo or away.elo),
            dice.table,
        )
        players = [Player(number, number // TEAM_SIZE) for number in range(2 * TEAM_SIZE)]
        state = State(teams, players, take=1, knockout=options.knockout)
        play.walk_out(state, dice.table.below(2))
        return state

    def tick(self, state: State, dice: Dice) -> list[Event]:
        entries = play.tick(state, dice.table)
        if not entries:
            return []
        state.feed = _latest([*state.feed, *entries], FEED_EVENT_TYPES)
        state.remarks = _latest([*state.remarks, *entries], REMARK_EVENT_TYPES)
        return [asdict(entry) for entry in entries]

    def pose(self, state: State) -> Pose:
        return Pose(state.take, pose.pack(state))

    def result(self, state: State) -> Result | None:
        if not play.has_ended(state):
            return None
        winner = play.winner(state)
        return Result(None if winner == NOBODY else winner, self.score(state), state.clock)

    def score(self, state: State) -> list[int]:
        return [team.goals for team in state.teams]

    def figures(self, state: State) -> dict[str, Figure]:
        return figures(state)

    def upgrade(self, saved: Data, version: int) -> Data:
        return from_version_1(saved)

    def sides(self, options: NationsOptions) -> list[str]:
        return [options.home, options.away]

    def vary(self, chosen: Data, draws: Stream) -> Data:
        others = list(pool.nations())
        home = others.pop(draws.below(len(others)))
        kept = {"knockout": chosen["knockout"]} if "knockout" in chosen else {}
        return {"home": home.name, "away": draws.choice(others).name, **kept}

    def view(self, state: State, seat: int | None) -> Data:
        """Return the score and the statistics. The positions are sent in poses instead."""
        held = pose.possession(state)
        return {
            "teams": [_describe(team) for team in state.teams],
            "score": self.score(state),
            "clock": state.clock,
            "phase": state.phase,
            "restarts": state.restarts,
            "possession": [held, 100 - held],
            "shots": [
                [
                    shot.player // TEAM_SIZE,
                    shot.clock,
                    round(10 * shot.x),
                    round(10 * shot.y),
                    shot.outcome,
                ]
                for shot in state.shots
            ],
            "goals": [list(goal) for goal in state.goals],
            "momentum": [round(100 * bar) for bar in state.momentum],
            "feed": [asdict(entry) for entry in state.feed],
            "remarks": [asdict(entry) for entry in state.remarks],
            "scorers": list(state.scorers),
            "expected": [round(100 * shot.expected) for shot in state.shots],
            "passes": [[team.passing.completed, team.passing.tried] for team in state.teams],
            "stances": [team.stance for team in state.teams],
            "knockout": state.knockout,
            "penalties": [[kick.player, kick.outcome] for kick in state.penalties],
        }


def _describe(team: Team) -> Data:
    return {
        "name": team.name,
        "code": team.code,
        "rating": team.rating,
        "ratings": ratings(team.code, team.rating + team.form),
        "style": team.style,
        "form": team.form,
    }


def _latest(entries: list[Entry], types: tuple[str, ...]) -> list[Entry]:
    return [entry for entry in entries if entry.type in types][-FEED_LINES:]
