"""Mini Kale's evaluator. A turn is one decision: its moves, and its shot or pass."""

from collections.abc import Iterator, Sequence

from playhall.game import Data
from playhall.games.kale.model import State
from playhall.replay import StepRecord
from playhall.review import Decision, Evaluator
from playhall_server.games.kale.features import Position
from playhall_server.games.kale.forecast import forecast
from playhall_server.games.kale.search import Search


class KaleEvaluator(Evaluator):
    mistake = 0.02

    def chances(self, view: Data) -> Sequence[float]:
        state: State = self.game.load(view)
        position, (home, away) = Position.of(state), state.score
        now = forecast(position.form, (home, away), state.turn, state.limit)
        return list(now.chances(position, (state.die,)))

    def decisions(self, turn: Sequence[StepRecord]) -> Iterator[Decision]:
        before, *steps = turn
        if steps[-1].turn == before.turn and not steps[-1].result:
            return  # A resignation cut the turn short, so what the moves were for is unknown.
        state: State = self.game.load(before.view)
        search, seat = Search(state), state.seat
        played = search.judge([self.game.parse_action(step.action) for step in steps])
        best = max([played, *search.plans()], key=lambda plan: plan.expected[seat])
        cost = best.expected[seat] - played.expected[seat]
        yield Decision(len(steps), played.expected, cost, self.game.dump_actions(best.actions))
