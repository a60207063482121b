"""Immediate-mode panels and widgets: a screen draws itself again on every frame.

Dear ImGui supplies text editing, keyboard navigation, scrolling and draw lists. This package paints
everything that is visible, and is the only one that imports ImGui.
"""
