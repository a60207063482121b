"""The sound of a match: the crowd, kicks, the whistle and the net. All of it is synthesised."""

import itertools
import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from playhall.game import Event
from playhall.games.nations.pitch import HALF_LENGTH
from playhall_client.games.nations.goal_replay import Moment
from playhall_client.kit import SAMPLE_RATE, Samples, Speaker, approach, clamp

GRAIN_SECONDS = 0.3
"""The crowd is a chain of short sounds that overlap, so it falls silent when the scene is gone."""
MURMUR, DANGER, ROAR = 0.1, 0.34, 0.8
"""How loud the crowd is at the least, with the ball in front of goal, and for a goal."""
GASPS = {"saved": 0.41, "close": 0.41, "woodwork": 0.48}
STRIKES = {"kick": 0.3, "header": 0.2, "tackle": 0.14}
WHISTLES = {"kickoff": 1, "next_penalty": 1, "shootout": 2, "full_time": 3}
"""How many blasts each of these events gets."""


class MatchSound:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._crowd, self._excitement = MURMUR, 0.0
        self._until_grain, self._grains = 0.0, itertools.cycle(range(5))
        self._heard_until = math.inf
        """The tick up to which gestures have been sounded."""

    def update(self, moment: Moment, events: Iterable[Event], dt: float, *, playing: bool) -> None:
        """Sound what has happened since the last frame. Unless `playing`, the crowd dies away."""
        for event in events:
            self._react(event)
        for _, move, age in moment.movements.gestures:
            if move in STRIKES and moment.ticks - age > self._heard_until + 0.5:
                self._speaker.play_samples(_kick(), STRIKES[move])
        self._heard_until = math.floor(moment.ticks)
        self._excitement = approach(self._excitement, 0, 0.55, dt)
        x, y, _ = moment.picture.ball
        danger = clamp(1.25 - math.hypot(HALF_LENGTH - abs(x), y) / 16)
        wanted = max(playing * (MURMUR + (DANGER - MURMUR) * danger * danger), self._excitement)
        self._crowd = approach(
            self._crowd, wanted, 2 if playing and wanted < self._crowd else 9, dt
        )
        self._until_grain -= dt
        if self._until_grain <= 0 and self._crowd > 0.02:
            self._until_grain = max(self._until_grain, -0.1) + GRAIN_SECONDS
            self._speaker.play_samples(
                _crowd(next(self._grains), self._crowd > DANGER), self._crowd
            )

    def _react(self, event: Event) -> None:
        kind = event["how"] if event["type"] == "penalty" else event["type"]
        if kind == "goal":
            self._speaker.play_samples(_net(), 0.35)
        if kind == "woodwork":
            self._speaker.play_samples(_post(), 0.3)
        if kind in WHISTLES:
            self._speaker.play_samples(_whistle(WHISTLES[kind]), 0.22)
        loudness = ROAR if kind == "goal" else 0.55 if kind == "full_time" else GASPS.get(kind, 0)
        self._excitement = max(self._excitement, loudness)


def _times(seconds: float) -> Samples:
    return np.arange(round(SAMPLE_RATE * seconds)) / SAMPLE_RATE


def _noise(seconds: float, seed: int, *bands: tuple[float, float]) -> Samples:
    """Return noise whose power lies round some frequencies, each given with its width in hertz."""
    count = len(_times(seconds))
    hertz = np.fft.rfftfreq(count, 1 / SAMPLE_RATE)
    shape = sum(np.exp(-(((hertz - middle) / width) ** 2)) for middle, width in bands)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(seed).normal(size=count)) * shape, count)
    return _normalised(noise)


def _normalised(samples: Samples) -> Samples:
    scaled: Samples = samples / np.abs(samples).max()
    return scaled


@cache
def _crowd(seed: int, cheering: bool) -> Samples:
    """Many voices at once are noise with a vowel's resonances: an "oh", or for a cheer an "ah"."""
    bands = ((750, 320), (1250, 420), (2600, 600)) if cheering else ((330, 200), (750, 380))
    noise = _noise(2 * GRAIN_SECONDS, seed, *bands)
    return noise * np.sin(np.linspace(0, np.pi, len(noise)))  # Two of these add up to even power.


@cache
def _kick() -> Samples:
    time = _times(0.14)
    thump = np.sin(math.tau * (95 * time + 1.6 * (1 - np.exp(-70 * time))))
    slap = _noise(0.14, 0, (1400, 900)) * np.exp(-120 * time)
    return _normalised((thump + 0.9 * slap) * np.exp(-34 * time) * np.minimum(time / 0.001, 1))


@cache
def _post() -> Samples:
    time = _times(0.5)
    ring = sum(np.sin(math.tau * hertz * time) for hertz in (410, 1130, 2215))
    return _normalised(ring * np.exp(-12 * time) * np.minimum(time / 0.001, 1))


@cache
def _net() -> Samples:
    time = _times(0.45)
    return _normalised(_noise(0.45, 1, (5200, 2200)) * time * np.exp(-22 * time))


@cache
def _whistle(blasts: int) -> Samples:
    """Short blasts and then a longer one, of a tone that a rattling pea makes waver."""
    pieces = []
    for seconds in [0.16] * (blasts - 1) + [0.25 + 0.2 * blasts]:
        time = _times(seconds)
        tone = np.sin(math.tau * 2900 * time + 3 * np.sin(math.tau * 38 * time))
        pieces += [tone * np.minimum(np.minimum(time, seconds - time) / 0.015, 1), 0 * _times(0.1)]
    return np.concatenate(pieces)
