"""Dear ImGui's settings, which hide its decorations and apply our theme to what it still draws."""

from imgui_bundle import imgui

from playhall_client.base.colour import WHITE
from playhall_client.ui import theme


def configure() -> None:
    imgui.get_io().set_ini_filename("")
    # The cursor cannot blink, because an idle screen is not redrawn.
    imgui.get_io().config_input_text_cursor_blink = False
    imgui.get_io().config_input_text_enter_keep_active = True
    style = imgui.get_style()
    style.window_padding = style.item_spacing = imgui.ImVec2(0, 0)
    style.window_border_size = style.child_border_size = style.popup_border_size = 0
    style.scrollbar_size, style.scrollbar_padding = 8, 2
    style.circle_tessellation_max_error = 0.12
    clear = WHITE.faded(0)
    colours = {
        imgui.Col_.text: theme.INK,
        imgui.Col_.text_disabled: theme.FAINT,
        imgui.Col_.text_selected_bg: theme.ACCENT.faded(0.35),
        imgui.Col_.input_text_cursor: theme.ACCENT,
        imgui.Col_.frame_bg: clear,
        imgui.Col_.nav_cursor: clear,
        imgui.Col_.scrollbar_bg: clear,
        imgui.Col_.scrollbar_grab: WHITE.faded(0.2),
        imgui.Col_.scrollbar_grab_hovered: WHITE.faded(0.35),
        imgui.Col_.scrollbar_grab_active: WHITE.faded(0.5),
    }
    for role, colour in colours.items():
        style.set_color_(role, colour)


def end_broken_frame() -> None:
    """End the current frame, if there is one, and let ImGui close whatever it left open."""
    io = imgui.get_io()
    io.config_error_recovery_enable_debug_log = io.config_error_recovery_enable_tooltip = False
    io.config_error_recovery_enable_assert = False
    try:
        if imgui.get_current_context().within_frame_scope:
            imgui.end_frame()
    finally:
        io.config_error_recovery_enable_assert = True
