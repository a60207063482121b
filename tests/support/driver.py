"""The real client in this process, drawing through OpenGL, with frames stepped by the test."""

import time
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from unittest.mock import patch

import pygame
from imgui_bundle import imgui
from OpenGL import GL

from playhall.catalog import games
from playhall_client.app import MAX_STEP_SECONDS, App
from playhall_client.gl.capture import capture
from playhall_client.gl.targets import Texture
from playhall_client.gl.window import Window
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from tests.support.screen import Reader

PATIENCE_SECONDS = 40
LONGEST_PAUSE_SECONDS = 0.1
"""While it waits, the driver pauses between frames for a tenth of the time that it has waited, up
to this. That leaves the CPU to whatever it is waiting for."""
FRAME_SECONDS = 0.1
"""The simulated length of a frame. It is long, so that animations end within a few frames."""


def fill_no_pixels():
    """Turn rasterisation off. With a software renderer, it takes nine tenths of a frame's time."""
    GL.glEnable(GL.GL_RASTERIZER_DISCARD)
    GL.glEnable(GL.GL_SCISSOR_TEST)  # This also limits the copies between framebuffers.
    GL.glScissor(0, 0, 1, 1)


def fill_pixels(stage):
    """Turn rasterisation on again."""
    GL.glDisable(GL.GL_RASTERIZER_DISCARD)
    GL.glDisable(GL.GL_SCISSOR_TEST)
    stage._last_scene = stage._last_shadows = None  # It would skip a scene that has not changed.


def draw_no_triangles(app):
    """Build and upload each frame's meshes, but draw none, and load no picture.

    No pixel would be filled, yet Mesa would compile shaders in every new window and transform every
    vertex. Painted tests do it all.
    """
    stage, empty = app.stage, int(GL.glGenTextures(1))
    app.ui._submit = _upload_glyphs
    style = imgui.get_style()  # Smooth edges take most of the vertices.
    style.anti_aliased_lines = style.anti_aliased_fill = False
    style.circle_tessellation_max_error = 5
    stage.texture = lambda picture: Texture(empty, _size_of(picture))
    stage.draw = lambda lens, air, batches: stage._upload(batches)
    stage.present = lambda: GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)


def _no_shader(*sources):
    return None


def _upload_glyphs(draw_data):
    for texture in draw_data.textures:
        if texture.status != imgui.ImTextureStatus.ok:
            imgui.backends.opengl3_update_texture(texture)


@cache
def _size_of(picture):
    return pygame.image.load(picture).size


class Driver:
    """A client window that a test steps, reads and operates."""

    def __init__(self, size=(1280, 720), *, painted=False, newcomer=False, frames=2, **options):
        """Open the window, and draw its first `frames`.

        Pass `painted=True` to be able to call `picture`. Without it, every frame is still built,
        but no pixel is filled. Only a `newcomer` is offered guided turns.
        """
        self.window, self._painted = Window(size, fullscreen=False, needs_display=False), painted
        # An unpainted window never uses the shaders that the renderer compiles at its start.
        with nullcontext() if painted else patch("playhall_client.gl.renderer.Program", _no_shader):
            self.app = App(self.window, **options)
        if not painted:
            fill_no_pixels()
            draw_no_triangles(self.app)
        if not newcomer:
            self.app.context.preferences.guided = list(games())
        self._reader = Reader(self.app.ui)
        self.step(frames)

    def close(self):
        error = GL.glGetError()
        self.app.close()
        self.window.close()
        assert error == GL.GL_NO_ERROR

    @property
    def page(self):
        return self._reader.page

    @property
    def table(self):
        session = self.app.context.session
        return session and session.table

    @property
    def tournament(self):
        session = self.app.context.session
        return session and session.tournament and session.tournament.info

    @property
    def view(self):
        return self.table.update.view

    @property
    def scene(self):
        return self.app.screen.scene

    def step(self, frames=1, dt=FRAME_SECONDS):
        for _ in range(frames):
            self.app.step(dt)

    def until(self, condition, seconds=PATIENCE_SECONDS):
        """Draw frames until the condition holds, and return its value."""
        return self._repeat(self.step, condition, seconds)

    def hurry_until(self, condition):
        """Wait for an animation to end, with frames that are as long as the window allows."""
        return self._repeat(partial(self.step, dt=MAX_STEP_SECONDS), condition)

    def receive_until(self, condition, seconds=PATIENCE_SECONDS):
        """Wait for the server without drawing, as a minimised window does, and then draw."""
        outcome = self._repeat(partial(self.app._advance, FRAME_SECONDS), condition, seconds)
        self.step()
        return outcome

    def _repeat(self, step, condition, seconds=PATIENCE_SECONDS):
        started = time.monotonic()
        step()
        while not (outcome := condition()):
            waited = time.monotonic() - started
            assert waited < seconds, [text for text, _, _ in self.page.texts]
            time.sleep(min(waited / 10, LONGEST_PAUSE_SECONDS))
            self._await_answers()
            step()
        return outcome

    def _await_answers(self):
        """Draw nothing while a request is unanswered, but for no more than the longest pause."""
        give_up_at, context = time.monotonic() + LONGEST_PAUSE_SECONDS, self.app.context
        while context.session and context.session.pending and time.monotonic() < give_up_at:
            time.sleep(0.005)
            self.app._advance(0)

    @contextmanager
    def unanswered(self):
        """Hold back everything that the server sends until the block ends."""
        self.app._trio_thread.pump = lambda: False
        try:
            yield
        finally:
            del self.app._trio_thread.pump

    def sees(self, words):
        return self.until(lambda: self.page.says(words))

    def arrives(self, name, words):
        """Wait for a screen of a tour to show these words and to settle, and return its name."""
        self.sees(words)
        self.step(3, dt=0.17)
        return name

    def find(self, name):
        """Return the centre of a widget, once it is there and has stopped moving."""
        places = [self.page.widgets.get(name)]

        def still():
            places.append(self.page.widgets.get(name))
            return places[-1] and places[-1] == places[-2]

        self.until(still)
        return places[-1].centre

    def point(self, where):
        """Move the pointer to a position, or to a widget once it has stopped moving."""
        if not isinstance(where, str):
            self._move_to(*where)
            return
        if rect := self.page.widgets.get(where):
            self._move_to(*rect.centre)
            if self.page.widgets.get(where) == rect:
                return
        self._move_to(*self.find(where))

    def click(self, where):
        self.point(where)
        self._button(pygame.MOUSEBUTTONDOWN)
        self._button(pygame.MOUSEBUTTONUP)

    def drag(self, start, end):
        self.point(start)
        self._button(pygame.MOUSEBUTTONDOWN)
        self.point(end)
        self._button(pygame.MOUSEBUTTONUP)

    def wheel(self, notches):
        self._feed(pygame.MOUSEWHEEL, precise_x=0, precise_y=notches)
        self.step()

    def key(self, name, *, down, mod=0, frames=1):
        key = getattr(pygame, f"K_{name}")
        scancode = getattr(pygame, f"KSCAN_{name.upper()}")
        self._feed(pygame.KEYDOWN if down else pygame.KEYUP, key=key, scancode=scancode, mod=mod)
        self.step(frames)

    def press(self, name, mod=0):
        self.key(name, down=True, mod=mod)
        self.key(name, down=False)
        self.step()

    def tab_round(self):
        """Press Tab and yield each focused control, until one has had the focus three times."""
        seen = []
        while not seen or seen.count(seen[-1]) < 3:
            self.key("TAB", down=True)
            self.key("TAB", down=False)
            seen.append(self.page.focus)
            yield seen[-1]

    def by_keys(self, name):
        """Activate a control with Tab and Enter."""
        self.find(name)
        assert name in self.tab_round(), name
        self.press("RETURN")

    def in_one_frame(self, *inputs):
        """Send clicks and letters all between two frames, as happens on a slow machine."""
        for name in inputs:
            if name == "click":
                for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                    self._feed(kind, pos=self._at, button=pygame.BUTTON_LEFT)
            else:
                place = getattr(pygame, f"KSCAN_{name.upper()}")
                for kind in (pygame.KEYDOWN, pygame.KEYUP):
                    self._feed(kind, key=ord(name), scancode=place, mod=0)
        self.step()

    def type(self, text):
        self._feed(pygame.TEXTINPUT, text=text)
        self.step(2)

    def fill(self, name, text):
        self.click(name)
        self.press("a", pygame.KMOD_CTRL)
        self.press("DELETE")
        self.type(text)

    def picture(self):
        assert self._painted
        return capture(self.window.pixels)

    def _move_to(self, x, y):
        scale = self.app.ui.input.units_a_point
        self._at = (x / scale, y / scale)
        self._feed(pygame.MOUSEMOTION, pos=self._at)
        self.step()

    def _button(self, kind):
        self._feed(kind, pos=self._at, button=pygame.BUTTON_LEFT)
        self.step()

    def _feed(self, kind, **fields):
        self.app.feed(pygame.Event(kind, **fields))


def offline(window, game, seats=(), size=(1280, 720), *, painted=False, newcomer=False, **more):
    """Return a driver whose window is in an offline match, as after `playhall play`."""
    driver = window(size, painted=painted, newcomer=newcomer, frames=0)
    fill_no_pixels()
    driver.app.go(OfflineServer(), Create(game, seats, **more))
    driver.receive_until(lambda: driver.table)
    driver.until(lambda: driver.table and driver.scene and not driver.app.context.dialogs)
    driver.step()
    if painted:  # Nothing looks at the earlier frames.
        fill_pixels(driver.app.stage)
    driver.step()
    return driver
