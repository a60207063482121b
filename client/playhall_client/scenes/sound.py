"""Plays tunes and other synthesised sounds. Without an audio device, it stays silent."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from playhall_client.profile.preferences import Preferences

TURN_CHIME = (659.3, 880.0)

SAMPLE_RATE = 44100
"""The number of samples in a second of sound."""
Samples = NDArray[np.floating[Any]]
"""A numpy array with one channel of sound at `SAMPLE_RATE`, with values from -1 to 1."""

_RING_SECONDS = 0.45
_playing: list[pygame.mixer.Sound] = []
"""The sounds that may still be playing. If only its channel held a sound, pygame would free it on
the audio thread as it ends, and SDL_mixer would then read the freed memory."""


class Speaker:
    """The player of sounds. It never blocks, and is silent if there is no audio device."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._no_device = False

    def play(self, notes: Sequence[float], spacing: float = 0.11) -> None:
        """Play bell-like notes, given in hertz, `spacing` seconds apart."""
        self.play_samples(tune(notes, spacing), 0.8)

    def play_samples(self, samples: Samples, loudness: float = 1.0) -> None:
        """Play a sound beside any others. The player's volume setting applies on top."""
        if self._no_device or not self._preferences.volume:
            return
        try:
            with _stderr_discarded():
                pygame.mixer.init(SAMPLE_RATE, size=-16, channels=1, allowedchanges=0)
        except pygame.error:
            self._no_device = True
            return
        loudness *= self._preferences.volume**2  # A square law sounds more even than a linear one.
        pcm = (samples * (32767 * loudness)).astype(np.int16)
        sound = pygame.mixer.Sound(buffer=pcm.tobytes())
        _playing[:] = [sound, *(each for each in _playing if each.get_num_channels())]
        sound.play()


@contextmanager
def _stderr_discarded() -> Iterator[None]:
    """Discard standard error, where ALSA writes a page of errors if there is no sound card."""
    if sys.platform != "linux" or pygame.mixer.get_init():
        yield
        return
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as null:
        os.dup2(null.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def tune(notes: Sequence[float], spacing: float) -> Samples:
    time = np.arange(int(SAMPLE_RATE * _RING_SECONDS)) / SAMPLE_RATE
    envelope = np.minimum(time / 0.005, 1) * (1 - time / _RING_SECONDS) ** 3
    step = int(SAMPLE_RATE * spacing)
    wave = np.zeros(step * (len(notes) - 1) + len(time))
    for number, hertz in enumerate(notes):
        tone = np.sin(2 * np.pi * hertz * time) + 0.25 * np.sin(4 * np.pi * hertz * time)
        wave[number * step :][: len(time)] += tone * envelope
    wave /= np.abs(wave).max()
    return wave
