"""Glass panels and widgets, in immediate mode: a screen draws itself afresh each frame.

Dear ImGui supplies text editing, keyboard navigation, scrolling and draw lists. Everything that is
seen is painted here, and only this package imports it.
"""
