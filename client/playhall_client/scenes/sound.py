"""Short tunes, synthesised. Having no audio device is no error."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pygame

from playhall_client.profile.preferences import Preferences

TURN_CHIME = (659.3, 880.0)

_RATE = 44100
_RING_SECONDS = 0.45


class Speaker:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._missing = False

    def play(self, notes: Sequence[float], spacing: float = 0.11) -> None:
        """Bell-like notes, in hertz, this many seconds apart."""
        if self._missing or not self._preferences.volume:
            return
        try:
            with _hushed():
                pygame.mixer.init(_RATE, size=-16, channels=1, allowedchanges=0)
        except pygame.error:
            self._missing = True
            return
        loudness = self._preferences.volume**2  # Nearer to how a slider sounds than a line is.
        pygame.mixer.Sound(buffer=synthesise(notes, spacing, loudness)).play()


@contextmanager
def _hushed() -> Iterator[None]:
    """With no sound card, ALSA writes a page of complaints straight to standard error."""
    if sys.platform != "linux" or pygame.mixer.get_init():
        yield
        return
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def synthesise(notes: Sequence[float], spacing: float, loudness: float) -> bytes:
    """Signed 16-bit mono samples."""
    time = np.arange(int(_RATE * _RING_SECONDS)) / _RATE
    envelope = np.minimum(time / 0.005, 1) * (1 - time / _RING_SECONDS) ** 3
    step = int(_RATE * spacing)
    wave = np.zeros(step * (len(notes) - 1) + len(time))
    for number, hertz in enumerate(notes):
        tone = np.sin(2 * np.pi * hertz * time) + 0.25 * np.sin(4 * np.pi * hertz * time)
        wave[number * step :][: len(time)] += tone * envelope
    wave *= loudness * 0.8 * 32767 / np.abs(wave).max()
    return wave.astype(np.int16).tobytes()
