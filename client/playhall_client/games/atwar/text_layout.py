"""Shares a panel's space among texts, whose lengths depend on the language."""

from collections.abc import Sequence

from playhall_client.kit import Painter, Rect, balanced_lines, theme

_NAME_LAYOUTS = ((1, 12), (2, 12), (2, 11), (2, 10), (3, 10))
"""The numbers of lines and the sizes in which a name may be written, the best first."""


def cells_for(row: Rect, widths: Sequence[float]) -> list[Rect]:
    """Return equal cells if each of these widths fits in one, or else cells in proportion."""
    if max(widths) * len(widths) <= row.w:
        return row.columns(len(widths))
    rest, scale = row.copy(), row.w / sum(widths)
    return [rest.cut_left(width * scale) for width in widths]


def name_in_lines(paint: Painter, name: str, width: float) -> tuple[Sequence[str], theme.Style]:
    """Translate a name, and return it as lines that fit in the width, with their style."""
    text = paint.language.translate(name)
    for count, size in _NAME_LAYOUTS:
        lines, style = balanced_lines(text, count), theme.Style(size, "SemiBold")
        if max(paint.width(line, style) for line in lines) <= width - 2 * (count == 1):
            break
    return lines, style
