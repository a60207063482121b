"""A cache of draw calls. Replaying them costs much less than laying them out again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from playhall_client.ui.occupancy import DrawnText


@dataclass(slots=True)
class DrawCache:
    """The draw calls that one function made, with its inputs and its return value."""

    inputs: object
    value: Any = None
    calls: list[Callable[[], None]] = field(default_factory=list)
    texts: list[DrawnText] = field(default_factory=list)
    nested: "dict[Hashable, DrawCache]" = field(default_factory=dict)
    """The caches of parts of the drawing, by name. They live as long as this one."""

    def include(self, name: Hashable, part: "DrawCache") -> None:
        """Add the drawing of a nested cache to this one."""
        self.calls += part.calls
        self.texts += part.texts
        self.nested[name] = part
