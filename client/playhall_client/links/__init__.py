"""Invites and replay files that the system opens with Playhall."""
