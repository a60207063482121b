"""A match as a PettingZoo AEC environment."""

import json
import operator
from collections.abc import Mapping
from random import Random
from typing import Any, SupportsIndex, cast

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from playhall.errors import ErrorCode, Invalid, quote, unknown
from playhall.lookahead import new_match
from playhall.rl.arrays import Observation, observation
from playhall.rl.encoding import Encoding

WIN, DRAW, LOSS = 1.0, 0.0, -1.0
RENDER_MODES = ["ansi"]


class MatchEnv(AECEnv[str, Observation, int]):  # type: ignore[misc]
    """Plays one match after another. The agent `player_N` has seat N.

    `match` is the match in play, for searching from a copy. Only `step` may change it.
    """

    def __init__(
        self,
        encoding: Encoding,
        seats: int | None,
        options: Mapping[str, Any],
        max_steps: int | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        _check_settings(max_steps, render_mode)
        game = encoding.game
        self._encoding, self._options, self._max_steps = encoding, options, max_steps
        self._seats = game.default_seats if seats is None else seats
        self._seeds = Random()
        self.match = new_match(game.key, self._seats, options)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"playhall_{game.key}_v{game.version}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self._seats)]
        sample = self.observe(self.possible_agents[0])
        shape, actions = sample["observation"].shape, len(sample["action_mask"])
        # Each agent has spaces of its own, because a space holds the generator that samples it.
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start a match. A seed also decides the matches of later resets that have none.

        `options` is ignored, because a game's options decide the spaces, which cannot change.
        """
        if seed is None:
            seed = self._seeds.getrandbits(64)
        else:
            self._seeds.seed(operator.index(seed))
        self.match = new_match(self._encoding.game.key, self._seats, self._options, seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select_agent()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        return observation(self._encoding, self.match.view(seat), seat)

    def step(self, action: SupportsIndex | None) -> None:
        """Play the selected agent's action, or raise `Refused` and change nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(agent)
        view = self.match.view(seat)
        self.match.act(seat, self._encoding.checked_action(view, cast(SupportsIndex, action)))
        for each in self.agents:
            self._end_episode_if_over(each)
        self._accumulate_rewards()
        self._select_agent()

    def render(self) -> str | None:
        """In the mode `ansi`, return a spectator's view as JSON."""
        return json.dumps(self.match.view(), ensure_ascii=False) if self.render_mode else None

    def close(self) -> None:
        """Do nothing, since a match holds no resources."""

    def _end_episode_if_over(self, agent: str) -> None:
        """End an agent's episode if the last step did. That is its only reward."""
        seat, result = self.possible_agents.index(agent), self.match.result
        if result:
            winners = result.winners
            self.rewards[agent] = WIN if seat in winners else LOSS if winners else DRAW
            self.terminations[agent], self.infos[agent] = True, {"result": result}
        elif seat in self.match.went_out:
            self.rewards[agent], self.terminations[agent] = LOSS, True
        elif self.match.step == self._max_steps:
            self.truncations[agent] = True

    def _select_agent(self) -> None:
        """Select the seat to move, after any agents that have yet to be told of their end."""
        if (seat := self.match.to_move) is not None:
            self.agent_selection = self.possible_agents[seat]
        self._deads_step_first()


def _check_settings(max_steps: int | None, render_mode: str | None) -> None:
    if max_steps is not None and not (isinstance(max_steps, int | np.integer) and max_steps > 0):
        raise Invalid(
            ErrorCode.BAD_OPTION, f"max_steps is a whole number above 0, not {quote(max_steps)}."
        )
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise Invalid(ErrorCode.BAD_OPTION, unknown("render mode", render_mode, RENDER_MODES))
