"""A cache of the search for plug-ins, which reads a file of every package for each new hall."""

import sys
from functools import cache
from importlib.metadata import entry_points

from playhall import catalog


def cache_entry_points():
    """Search only once for each group, until the import path changes."""
    installed = cache(lambda group, _path: entry_points(group=group))
    catalog.entry_points = lambda group: installed(group, tuple(sys.path))
