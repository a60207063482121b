"""What the followers of the lobby see, and what has changed in it since they were last told."""

from collections.abc import Mapping
from typing import Any

from playhall.protocol.browsing import RoomQuery, Searchable
from playhall_server.effects.outbox import Client


class Tracked:
    """Some dataclasses by key, and some plain values by name, with the changes to both.

    The changes add up until they are taken. So they also suit a follower who was given `items`
    and `values` at any time in between.
    """

    def __init__(self, name: str) -> None:
        """`name` is the field of `PageChanges` that holds the changes to the items."""
        self.items: Mapping[str, Any] = {}
        self.values: Mapping[str, Any] = {}
        self._name = name
        self._changed_fields: dict[str, set[str]] = {}
        self._changed_values: set[str] = set()

    def update(self, items: Mapping[str, Any], **values: Any) -> None:
        for key in self.items.keys() - items.keys():
            self._changed_fields.setdefault(key, set())
        for key, item in items.items():
            old = self.items.get(key)
            if old is not item and (fields := _differing(vars(old) if old else {}, vars(item))):
                self._changed_fields.setdefault(key, set()).update(fields)
        self._changed_values |= _differing(self.values, values)
        self.items, self.values = items, values

    def take_changes(self) -> dict[str, Any]:
        """Return the changes as fields of `PageChanges`, and forget them."""
        changes = {name: self.values[name] for name in self._changed_values}
        for key, fields in self._changed_fields.items():
            item = self.items.get(key)
            patch = {name: getattr(item, name) for name in fields} if item else None
            changes.setdefault(self._name, {})[key] = patch
        self._changed_fields, self._changed_values = {}, set()
        return changes


class Page(Tracked):
    """The rooms that one query finds. All who follow that query share it."""

    def __init__(self, query: RoomQuery, rooms: list[Searchable]) -> None:
        super().__init__("rooms")
        self.query = query
        self.followers: dict[Client, None] = {}
        self.search(rooms)
        self.take_changes()

    def search(self, rooms: list[Searchable]) -> None:
        matching = self.query.matching(rooms)
        self.update({room.code: room for room in self.query.page(matching)}, total=len(matching))


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> set[str]:
    return {name for name, value in new.items() if name not in old or old[name] != value}
