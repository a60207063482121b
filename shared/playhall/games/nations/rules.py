"""The `Game` class of World Nations Sim, which connects the simulation to the platform."""

from dataclasses import asdict

from playhall.dice import Dice, Stream
from playhall.game import Data, Event, Game, Pose, Result
from playhall.games.nations import play, pool, pose
from playhall.games.nations.model import Player, State
from playhall.games.nations.options import NationsOptions
from playhall.games.nations.pitch import TEAM_SIZE, TICK
from playhall.games.nations.teams import make_teams

FEED_LINES = 6
FEED_EVENT_TYPES = ("kickoff", "saved", "woodwork", "close", "goal", "full_time")


class Nations(Game[NationsOptions, State, None]):
    key = "nations"
    title = "World Nations Sim"
    seat_counts = range(1)
    default_seats = 0
    tick_seconds = TICK
    length_unit = "ticks"

    def setup(self, options: NationsOptions, seats: int, dice: Dice) -> State:
        home, away = pool.find(options.home), pool.find(options.away)
        teams = make_teams(
            home._replace(elo=options.home_elo or home.elo),
            away._replace(elo=options.away_elo or away.elo),
            dice.table,
        )
        state = State(
            teams, [Player(number, number // TEAM_SIZE) for number in range(2 * TEAM_SIZE)]
        )
        play.line_up(state, dice.table.below(2))
        return state

    def tick(self, state: State, dice: Dice) -> list[Event]:
        entries = play.tick(state, dice.table)
        if not entries:
            return []
        news = [entry for entry in entries if entry.type in FEED_EVENT_TYPES]
        state.feed = [*state.feed, *news][-FEED_LINES:]
        return [asdict(entry) for entry in entries]

    def pose(self, state: State) -> Pose:
        return Pose(state.take, pose.pack(state))

    def result(self, state: State) -> Result | None:
        if state.phase != "over":
            return None
        home, away = score = [team.goals for team in state.teams]
        return Result(None if home == away else int(away > home), score, state.clock)

    def sides(self, options: NationsOptions) -> list[str]:
        return [options.home, options.away]

    def vary(self, chosen: Data, draws: Stream) -> Data:
        others = list(pool.nations())
        home = others.pop(draws.below(len(others)))
        return {"home": home.name, "away": draws.choice(others).name}

    def view(self, state: State, seat: int | None) -> Data:
        """Return the score and the statistics. The positions are sent in poses instead."""
        held = pose.possession(state)
        return {
            "teams": [{"name": t.name, "code": t.code, "rating": t.rating} for t in state.teams],
            "score": [team.goals for team in state.teams],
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
        }
