"""Draws the pitch and the pieces on it, seen from straight above."""

from collections.abc import Sequence
from pathlib import Path

from playhall.games.kale.pitch import BALL, CENTRE, HEIGHT, KEEPERS, PLAYER, WIDTH, Point
from playhall_client.games.kale.colours import KITS, PAGE, TURFS, Kit
from playhall_client.kit import (
    BLACK,
    GROUND_SPOT,
    WHITE,
    Atmosphere,
    Batch,
    Colour,
    Lens,
    Material,
    Rect,
    Stage,
    mesh,
)

_HERE = Path(__file__).parent
_ATMOSPHERE = Atmosphere(fog=PAGE, zenith=Colour.hex("#0a1c2c"), vignette=0.22)
_BALL_EDGE = Colour.hex("#10201a")


class PitchView:
    """The view of the pitch. After `draw`, it converts between pitch and screen coordinates."""

    def __init__(self) -> None:
        self.canvas = Rect(0, 0, WIDTH, HEIGHT)
        """The rectangle of the screen that the pitch fills."""
        self._pitch = Batch(
            mesh.plane(), Material(blend="glass", lit=False, surface=_HERE / "pitch.glsl")
        )
        self._discs = Batch(
            mesh.plane(), Material(blend="glass", lit=False, surface=_HERE / "disc.glsl")
        )
        self._shadows = Batch(mesh.plane(), GROUND_SPOT)

    @property
    def scale(self) -> float:
        return self.canvas.w / WIDTH

    def on_screen(self, point: Sequence[float]) -> Point:
        return self.canvas.at(point[0] / WIDTH, point[1] / HEIGHT)

    def on_pitch(self, point: Point | None) -> Point | None:
        if point is None or not self.canvas.contains(point):
            return None
        return (point[0] - self.canvas.x) / self.scale, (point[1] - self.canvas.y) / self.scale

    def draw(
        self,
        stage: Stage,
        focus: Rect,
        window: Rect,
        pitch: str,
        clubs: Sequence[str],
        players: Sequence[Point],
        ball: Point,
        trail: Sequence[Point] = (),
        keepers: Sequence[Point] = KEEPERS,
    ) -> None:
        scale = max(min(focus.w / WIDTH, focus.h / HEIGHT), 0.05)
        self.canvas = Rect.around(focus.centre, WIDTH * scale, HEIGHT * scale)
        batches = [self._pitch, self._shadows, self._discs]
        for batch in batches:
            batch.clear()
        turf = TURFS[pitch]
        self._pitch.add((0, 0, 0), (WIDTH, 1, HEIGHT), turf.surround, extra=turf.field[:3])
        for club, keeper in zip(clubs, keepers, strict=True):
            self._add_piece(keeper, KITS[club])
            ring = WHITE if KITS[club].shirt.brightness < 0.8 else KITS[club].trim
            self._add_disc(keeper, 11.5, ring, hole=9.5)
        for club, player in zip(clubs, players, strict=True):
            self._add_piece(player, KITS[club])
        for age, point in enumerate(trail):
            left = 1 - age / len(trail)
            self._add_disc(point, BALL * (0.3 + 0.6 * left), WHITE.faded(0.2 * left))
        self._add_shadow(ball, BALL)
        self._add_disc(ball, BALL + 1, _BALL_EDGE)
        self._add_disc(ball, BALL - 1, WHITE, dome=0.7)
        stage.draw(Lens.overhead((WIDTH, HEIGHT), self.canvas, window), _ATMOSPHERE, batches)

    def _add_piece(self, at: Point, kit: Kit) -> None:
        self._add_shadow(at, PLAYER)
        self._add_disc(at, PLAYER, kit.trim, dome=1)
        self._add_disc(at, PLAYER - 4, kit.shirt, dome=0.8)

    def _add_shadow(self, at: Point, radius: float) -> None:
        centre = (at[0] - CENTRE[0] + 2, 0, at[1] - CENTRE[1] + radius / 4)
        self._shadows.add(centre, 4 * radius, BLACK.faded(1.3))

    def _add_disc(
        self, at: Point, radius: float, colour: Colour, *, dome: float = 0, hole: float = 0
    ) -> None:
        centre = (at[0] - CENTRE[0], 0, at[1] - CENTRE[1])
        self._discs.add(centre, 2 * radius / 0.9, colour, extra=(dome, hole / radius, 0))
