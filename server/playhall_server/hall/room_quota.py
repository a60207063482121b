"""Which rooms each player owns, awake or resting, so that nobody has more than their share."""

from playhall.errors import ErrorCode, Refused


class RoomQuota:
    def __init__(self, most: int) -> None:
        self._most = most
        self._rooms: dict[str, dict[str, bool]] = {}
        """By player and code, the oldest first: whether the room is done with."""
        self._owner: dict[str, str] = {}

    def note(self, code: str, owner: str | None, *, spare: bool = False) -> None:
        """Call after anything that may have changed a room. One that has closed has no owner."""
        if owner and self._owner.get(code) == owner:
            self._rooms[owner][code] = spare
            return
        if (before := self._owner.pop(code, None)) and before != owner:
            del self._rooms[before][code]
            if not self._rooms[before]:
                del self._rooms[before]
        if owner:
            self._owner[code] = owner
            self._rooms.setdefault(owner, {})[code] = spare

    def make_way(self, player: str) -> str | None:
        """At the limit, the oldest room that is done with, which must close. Raises `Refused`
        if there is none."""
        rooms = self._rooms.get(player, {})
        if len(rooms) < self._most:
            return None
        for code, spare in rooms.items():
            if spare:
                return code
        raise Refused(
            ErrorCode.TOO_MANY_ROOMS,
            f"A player owns at most {self._most} rooms. Leave one, resigning first if you are "
            f"playing there: {', '.join(rooms)}.",
        )
