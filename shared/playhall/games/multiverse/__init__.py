"""Multiverse Sim: five fighters talk, fight and transform while their timeline comes apart."""

from playhall.games.multiverse.rules import Multiverse

__all__ = ["Multiverse"]
