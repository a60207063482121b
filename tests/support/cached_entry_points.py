"""A cache of the search for plug-ins. Each hall makes it, and it reads a file of every package."""

import sys
from functools import cache
from importlib.metadata import entry_points

from playhall import catalog


def cache_entry_points():
    """Search only once for each group, until the import path changes."""
    installed = cache(lambda group, _path: entry_points(group=group))
    catalog.entry_points = lambda group: installed(group, tuple(sys.path))
