"""Renders a football match's sound and measures it: python -m tests.bench.nations_sound FILE.wav

Levels are in decibels below full scale, at full volume.
"""

import sys
import wave

import numpy as np

from playhall.games.nations.pitch import TICK
from playhall.games.nations.pose import unpack
from playhall.protocol.messages import Frame
from playhall_client.games.nations.goal_replay import Moment
from playhall_client.games.nations.sound import MatchSound
from playhall_client.kit import SAMPLE_RATE
from tests.support.matches import football_replay


class Mixer:
    """It takes the place of a `Speaker`, and adds each sound to one track."""

    def __init__(self, seconds):
        self.track, self.position = np.zeros(round((seconds + 5) * SAMPLE_RATE)), 0

    def play_samples(self, samples, loudness):
        self.track[self.position :][: len(samples)] += loudness * samples


def render(replay):
    mixer, events = Mixer(len(replay.poses) * TICK), {s.tick: s.events for s in replay.steps}
    sound = MatchSound(mixer)
    for pose in replay.poses:
        frame, mixer.position = Frame("", 1, 0, *pose), round(pose.tick * TICK * SAMPLE_RATE)
        sound.update(Moment.between(frame, frame, 0), events.get(pose.tick, ()), TICK, playing=True)
    return mixer.track


def level(samples, first_tick, last_tick):
    part = samples[round(first_tick * TICK * SAMPLE_RATE) : round(last_tick * TICK * SAMPLE_RATE)]
    return 10 * np.log10(np.mean(part**2))


def main(path):
    samples = render(replay := football_replay(1, home="Germany", away="Norway"))
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    ends = {pose.tick: abs(unpack(pose.data).ball[0]) for pose in replay.poses}
    moments = {
        "Ball in midfield": [tick for tick, x in ends.items() if x < 5],
        "Ball near a goal": [tick for tick, x in ends.items() if 17 < x < 24],
        **{
            kind.title(): [s.tick for s in replay.steps for e in s.events if e["type"] == kind]
            for kind in ("saved", "goal")
        },
    }
    for name, ticks in moments.items():
        print(f"{name:18}{np.median([level(samples, t + 8, t + 16) for t in ticks]):6.1f} dB")
    print(f"{'Peak':18}{20 * np.log10(np.abs(samples).max()):6.1f} dB")


if __name__ == "__main__":
    main(*sys.argv[1:])
