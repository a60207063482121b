"""The positions of the pitch and the panels, in a wide window and in a tall one."""

from collections.abc import Mapping
from dataclasses import dataclass

from playhall.games.kale.pitch import HEIGHT, WIDTH
from playhall_client.kit import Rect, theme

_WIDEST_SCORE = 460


@dataclass(frozen=True)
class Pad:
    """The positions of the on-screen buttons."""

    arrows: Mapping[str, Rect]
    pass_turn: Rect
    shoot: Rect


@dataclass(frozen=True)
class Layout:
    pitch: Rect
    score: Rect
    turn: Rect
    status: Rect
    language: Rect
    die: Rect
    help: Rect
    pad: Pad | None


def lay_out(area: Rect, *, with_pad: bool = True) -> Layout:
    return (_wide if area.w >= max(area.h, 700) else _tall)(area, with_pad=with_pad)


def _wide(area: Rect, *, with_pad: bool) -> Layout:
    area = area.inset(theme.MARGIN, theme.GAP)
    pitch = Rect(area.x, area.y + 52, area.w, area.h - 126)  # The turn label overlaps its edge.
    head, foot = area.cut_top(46, 4), area.cut_bottom(68).centred(1120 if with_pad else 460)
    score = head.centred(min(_WIDEST_SCORE, max(head.w - 420, 340)))
    side = (head.w - score.w) / 2 - theme.GAP
    status, language = head.cut_left(side).centred(h=34), head.cut_right(92).centred(h=34)
    die, pad = foot.cut_left(68, 10), None
    if with_pad:
        key = 54 if area.w > 860 else 42
        shoot = foot.cut_right(2 * key - 4, theme.GAP)
        pass_turn = foot.cut_right(key + 14, 10).centred(h=54)
        arrows = foot.cut_right(4 * key + 18, 10).centred(h=54).columns(4, 6)
        pad = Pad(dict(zip(("left", "up", "down", "right"), arrows, strict=True)), pass_turn, shoot)
    turn = area.cut_top(28).centred(_WIDEST_SCORE)
    return Layout(pitch, score, turn, status, language, die, foot, pad)


def _tall(area: Rect, *, with_pad: bool) -> Layout:
    area = area.inset(theme.GAP)
    status = area.cut_top(34, theme.GAP)
    language = status.cut_right(92, theme.GAP)
    score = area.cut_top(48, 6).centred(_WIDEST_SCORE)
    turn = area.cut_top(28, 6).centred(_WIDEST_SCORE)
    spare, pad = area.h - min(area.w * HEIGHT / WIDTH, area.h - 190), None
    if with_pad:
        keys = area.cut_bottom(min(spare - 84, 190), 10).centred(_WIDEST_SCORE)
        spare -= keys.h + 14
        shoot = keys.cut_right(keys.w * 0.34, 12)
        pass_turn = shoot.cut_top(shoot.h * 0.32, theme.GAP)
        up = keys.cut_top((keys.h - theme.GAP) / 2, theme.GAP).columns(3, theme.GAP)[1]
        left, down, right = keys.columns(3, theme.GAP)
        pad = Pad({"left": left, "up": up, "down": down, "right": right}, pass_turn, shoot)
    notes = area.cut_bottom(min(spare, 92), 4).centred(_WIDEST_SCORE)
    die = notes.cut_left(notes.h, 10)
    return Layout(area.inset(-6, 0), score, turn, status, language, die, notes, pad)
