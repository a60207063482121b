"""The speaker, on SDL's dummy audio device."""

import subprocess
import sys

import pytest

from tests.support.processes import environment

SHORT_SOUNDS = """
import numpy, pygame, time
from playhall_client.profile.preferences import Preferences
from playhall_client.scenes.sound import Speaker

for _ in range(20):
    Speaker(Preferences()).play_samples(numpy.zeros(2000))
    while pygame.mixer.get_busy():
        time.sleep(0.005)
"""


@pytest.mark.linux
def test_a_sound_is_not_freed_while_the_mixer_reads_it():
    unmap_when_freed = environment({"MALLOC_MMAP_THRESHOLD_": 0, "MALLOC_PERTURB_": 85})
    assert subprocess.call([sys.executable, "-c", SHORT_SOUNDS], env=unmap_when_freed) == 0
