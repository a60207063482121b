"""The positions of the pitch and the panels, in a wide window and in a tall one."""

from collections.abc import Mapping
from dataclasses import dataclass

from playhall.games.kale.pitch import HEIGHT, WIDTH
from playhall_client.kit import Rect, theme

_WIDEST_SCORE = 460
_TACTICS_HEIGHT = 40
_ARROWS = ("left", "up", "down", "right")


@dataclass(frozen=True)
class Pad:
    """The positions of the on-screen buttons."""

    arrows: Mapping[str, Rect]
    pass_turn: Rect
    shoot: Rect
    tactics: Rect | None
    """The row for the keeper and the power, in a tactical match."""


@dataclass(frozen=True)
class Layout:
    pitch: Rect
    score: Rect
    turn: Rect
    status: Rect
    language: Rect
    die: Rect
    tip: Rect
    pad: Pad | None


def lay_out(area: Rect, *, with_pad: bool = True, tactical: bool = False) -> Layout:
    arrange = _wide if area.w >= max(area.h, 700) else _tall
    return arrange(area, with_pad=with_pad, with_tactics=with_pad and tactical)


def _wide(area: Rect, *, with_pad: bool, with_tactics: bool) -> Layout:
    area = area.inset(theme.MARGIN, theme.GAP)
    pitch = Rect(area.x, area.y + 52, area.w, area.h - 126)  # The turn label overlaps its edge.
    head, foot = area.cut_top(46, 4), area.cut_bottom(68).centred(1120 if with_pad else 460)
    tactics = pitch.cut_bottom(_TACTICS_HEIGHT, 4).centred(_WIDEST_SCORE) if with_tactics else None
    score = head.centred(min(_WIDEST_SCORE, max(head.w - 420, 340)))
    side = (head.w - score.w) / 2 - theme.GAP
    status, language = head.cut_left(side).centred(h=34), head.cut_right(92).centred(h=34)
    die, pad = foot.cut_left(68, 10), None
    if with_pad:
        key = 54 if area.w > 860 else 42
        shoot = foot.cut_right(2 * key - 4, theme.GAP)
        pass_turn = foot.cut_right(key + 14, 10).centred(h=54)
        arrows = foot.cut_right(4 * key + 18, 10).centred(h=54).columns(4, 6)
        pad = Pad(
            dict(zip(_ARROWS, arrows, strict=True)),
            pass_turn,
            shoot,
            tactics,
        )
    turn = area.cut_top(28).centred(_WIDEST_SCORE)
    return Layout(pitch, score, turn, status, language, die, foot, pad)


def _tall(area: Rect, *, with_pad: bool, with_tactics: bool) -> Layout:
    area = area.inset(theme.GAP)
    status = area.cut_top(34, theme.GAP)
    language = status.cut_right(92, theme.GAP)
    score = area.cut_top(48, 6).centred(_WIDEST_SCORE)
    turn = area.cut_top(28, 6).centred(_WIDEST_SCORE)
    spare = area.h - area.w * HEIGHT / WIDTH - (_TACTICS_HEIGHT + theme.GAP) * with_tactics
    pad = None
    if with_pad:
        short = spare < 190  # The pitch comes first, so the buttons then take only one row.
        keys = area.cut_bottom(44 if short else min(spare - 84, 190), 10).centred(_WIDEST_SCORE)
        spare -= keys.h + 14
        tactics = area.cut_bottom(_TACTICS_HEIGHT, theme.GAP) if with_tactics else None
        pad = (_pad_in_a_row if short else _pad_in_a_block)(
            keys, tactics and tactics.centred(_WIDEST_SCORE)
        )
    notes = area.cut_bottom(min(max(spare, 68), 92), 4).centred(_WIDEST_SCORE)
    die = notes.cut_left(notes.h, 10)
    return Layout(area.inset(-6, 0), score, turn, status, language, die, notes, pad)


def _pad_in_a_row(keys: Rect, tactics: Rect | None) -> Pad:
    shoot, pass_turn = keys.cut_right(84, theme.GAP), keys.cut_right(60, 10)
    return Pad(dict(zip(_ARROWS, keys.columns(4, 6), strict=True)), pass_turn, shoot, tactics)


def _pad_in_a_block(keys: Rect, tactics: Rect | None) -> Pad:
    shoot = keys.cut_right(keys.w * 0.34, 12)
    pass_turn = shoot.cut_top(shoot.h * 0.32, theme.GAP)
    up = keys.cut_top((keys.h - theme.GAP) / 2, theme.GAP).columns(3, theme.GAP)[1]
    left, down, right = keys.columns(3, theme.GAP)
    return Pad({"left": left, "up": up, "down": down, "right": right}, pass_turn, shoot, tactics)
