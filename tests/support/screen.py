"""Tools that read a running window as a person would: its text, and where its controls are."""

from dataclasses import dataclass, field
from itertools import combinations

from imgui_bundle import imgui

from playhall.i18n import Translatable
from playhall_client.base.rect import Rect


@dataclass
class Page:
    """The text and the controls of one frame."""

    widgets: dict = field(default_factory=dict)
    texts: list = field(default_factory=list)
    """Each entry is a text, its rectangle, and the name of the layer that it is on."""

    focus: str | None = None
    """The control that has the keyboard focus."""

    english: dict = field(default_factory=dict)
    """The English of each text that was translated, by the text that is shown."""

    cut: set = field(default_factory=set)
    """The marked texts that have had to be cut short, as they are shown."""

    messages: list = field(default_factory=list)
    """The rectangles of the toasts and the chat bubbles."""

    clips: dict = field(default_factory=dict)
    """The area in which each control is visible. It is known only while a message is shown."""

    def shows(self, words):
        """Return whether these very words are on screen."""
        return any(words in text for text, _, _ in self.texts)

    def says(self, words):
        """Return whether these words are on screen, as they are or in a translation."""
        return any(
            words in text or words in self.english.get(text, "") for text, _, _ in self.texts
        )


class _Widgets(dict):
    focus = None

    def __init__(self, *, with_clips):
        super().__init__()
        self.clips, self._with_clips = {}, with_clips

    def __setitem__(self, name, rect):
        super().__setitem__(name, rect)
        if self._with_clips:
            clip = imgui.internal.get_current_window().clip_rect
            self.clips[name] = Rect(*clip.min, *clip.get_size())
        if imgui.get_current_context().nav_id in map(imgui.get_id, (name, f"##{name}")):
            self.focus = name


class Reader:
    """A recorder of all the text that a `Ui` draws. `page` is the last complete frame."""

    def __init__(self, ui):
        self.page = Page()
        texts, write, glass, begin, end = [], ui.paint.write, ui.paint.glass, ui.begin, ui.end
        english, cut, fit = {}, set(), ui.paint._fitter.fit
        read, read_before = {}, {}
        add_texts, measure = ui.paint.occupancy.add_texts, ui.paint.fonts.measure

        def noting_fit(text, language, style, width):
            fitted = fit(text, language, style, width)
            if isinstance(text, Translatable):
                whole = language.translate(text)
                if whole != text:
                    english[fitted.text] = text
                if fitted.cut:
                    cut.add(fitted.text)
            return fitted

        def noting_write(corner, marked, style, colour, wrap=0):
            if (text := ui.paint.language.translate(marked)) != marked:
                english[text] = marked
            write(corner, marked, style, colour, wrap)

        def noting_add_texts(drawn):
            window = imgui.internal.get_current_window()
            low, high = window.clip_rect.min, window.clip_rect.max
            setting = (window.name, low.x, low.y, high.x, high.y)
            # A draw cache passes the same list in every frame, so it is read only once.
            known = read_before.get(id(drawn))
            if not known or known[1] != setting:
                known = (drawn, setting, list(visible(drawn, *setting)))
            read[id(drawn)] = known
            texts.extend(known[2])
            add_texts(drawn)

        def visible(drawn, layer, left, top, right, bottom):
            for (x, y), text, style, wrap in drawn:
                w, h = measure(text, style, wrap or -1)
                if text and x < right and y < bottom and x + w > left and y + h > top:
                    yield text, Rect(x, y, w, h), layer

        def noting_glass(rect, *arguments, **options):
            """Drop the text that the new pane covers completely, because it cannot be read."""
            layer = imgui.internal.get_current_window().name
            left, top, right, bottom = rect.x, rect.y, rect.right, rect.bottom
            texts[:] = [
                (text, at, on)
                for text, at, on in texts
                if at.y < top
                or at.x < left
                or at.bottom >= bottom
                or at.right >= right
                or on != layer
            ]
            glass(rect, *arguments, **options)

        def noting_begin(*arguments):
            begin(*arguments)
            ui.widgets = _Widgets(with_clips=bool(self.page.messages))

        def noting_end():
            end()
            widgets, messages = ui.widgets, ui.paint.occupancy.messages
            self.page = Page(
                dict(widgets), texts.copy(), widgets.focus, english, cut, messages, widgets.clips
            )
            texts.clear()
            read_before.clear()
            read_before.update(read)
            read.clear()

        ui.paint.write, ui.paint.glass = noting_write, noting_glass
        ui.paint._fitter.fit, ui.paint.occupancy.add_texts = noting_fit, noting_add_texts
        ui.begin, ui.end = noting_begin, noting_end


def layout_faults(page, window):
    """List the text and the controls that are cut off or covered."""
    room, faults = window.inset(-1), []

    def outside(rect):
        return not all(map(room.contains, rect.corners))

    for text, rect, layer in page.texts:
        if outside(rect) and "/" not in layer:  # A list, which is a child layer, may scroll.
            faults.append(f"{text!r} is cut off")
        if text in page.cut:
            faults.append(f"{page.english.get(text, text)!r} is cut short, in {rect.w:.0f} units")
    inked = [(text, rect.inset(0.5, 2), layer) for text, rect, layer in page.texts]
    for (a, one, layer), (b, other, other_layer) in combinations(inked, 2):
        if layer == other_layer and one.overlaps(other):
            faults.append(f"{a!r} overlaps {b!r}")
    faults += [
        f"{name} is cut off" for name, r in page.widgets.items() if r.x < 0 or r.right > room.right
    ]
    for message in page.messages:
        faults += [
            f"a toast or a chat bubble covers {name}"
            for name, clip in page.clips.items()
            # A speaker's name in the bubble is a control of the bubble's own.
            if _share_area(message, page.widgets[name], clip) and not name.startswith("new_chat:")
        ]
    return faults


def _share_area(*rects):
    return all(one.overlaps(other) for one, other in combinations(rects, 2))
