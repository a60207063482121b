"""The `.playhall` replay file format. docs/authors/formats.md describes it for other languages.

    magic      8 bytes: PLAYHALL
    format     2 bytes, big-endian
    body       zlib, of one msgpack map: the fields of `Replay`

A replay holds each step's view, so it can be watched even after the rules change. Only `verify`
runs the rules.
"""

import itertools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgpack
from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from playhall.errors import ErrorCode, PlayhallError, explain
from playhall.fairness import Commitment
from playhall.game import Data, Event
from playhall.i18n import gettext, pgettext
from playhall.match import Match, Step

MAGIC = b"PLAYHALL"
FORMAT = 1
SUFFIX = ".playhall"
MAX_BYTES = 64 * 1024 * 1024
"""The largest size of a replay after decompression."""
MAX_COLLECTIONS = MAX_BYTES // 12
"""The most lists and maps in a replay. An empty one takes one byte in the file but 60 in memory, so
without this limit a small file could exhaust the memory.
"""
_UNNAMED = pgettext("file", "The replay")
_LONGEST_LIST = MAX_BYTES // 12
"""No replay has so many poses, and no message can carry a list so long."""
_NOT_COLLECTIONS = bytes(n for n in range(256) if not (0x80 <= n < 0xA0 or 0xDC <= n < 0xE0))
"""The bytes that never begin a list or a map in msgpack."""


@dataclass(frozen=True, kw_only=True)
class Header:
    """The facts about a match that are known when it starts."""

    id: str
    game: str
    version: int
    """The version of the game's rules."""
    options: Data
    names: list[str]
    levels: list[str | None]
    """The level of each seat's bot, or `None` for a person."""
    started: float
    """The start time, in seconds since 1970."""
    seal: Commitment
    """The commitment to the key of the dice."""
    rated: bool = False
    continues: str | None = None
    """The id of the match whose position this one starts from, if it does not start anew."""
    continues_at: int | None = None
    """The step of that match from which this one is played on, with new dice. It is `None` if
    this match only takes over from one that grew too large for a replay."""
    upgraded_from: int | None = None
    """The version of the rules that the match began under, if it went on under newer ones."""


class StepRecord(NamedTuple):
    """A step, and the match after it as a spectator sees it. The first record is the setup."""

    tick: int
    turn: int
    seat: int | None
    action: Data | None
    serial: int | None
    events: Sequence[Event]
    view: Data
    to_move: int | None
    out: list[int]
    result: Data | None

    @classmethod
    def of(
        cls,
        match: Match,
        step: Step | None = None,
        serial: int | None = None,
        view: Data | None = None,
    ) -> Self:
        """Record the step that was just played. Pass `view` if it is already computed."""
        seat, action, events = (step.seat, step.action, step.events) if step else (None, None, [])
        # This is the game's own result, without `Game.ranks`, which release 1.0 cannot verify.
        ended = match.game.result(match.state) if match.result else None
        return cls(
            match.ticks, match.turn, seat, action, serial,
            events, view or match.view(), match.to_move, match.out,
            ended.as_data() if ended else None,
        )  # fmt: skip


class PoseRecord(NamedTuple):
    """The pose after one tick."""

    tick: int
    take: int
    data: bytes


Entry, Still = StepRecord, PoseRecord
"""Aliases that are kept for programs that were written for release 1.0."""


@dataclass(frozen=True, kw_only=True)
class Replay:
    """A recording of a match, finished or not."""

    header: Header
    steps: list[StepRecord]
    poses: list[PoseRecord]
    secret: bytes | None
    """The server's secret for the dice. It is `None` until the match is over."""

    @property
    def result(self) -> Data | None:
        return self.steps[-1].result

    @property
    def file_name(self) -> str:
        safe = "".join(
            c for c in f"{self.header.game}-{self.header.id}" if c.isalnum() or c in "-_"
        )
        return safe[:80] + SUFFIX

    def to_bytes(self) -> bytes:
        return MAGIC + FORMAT.to_bytes(2) + zlib.compress(msgpack.packb(self, default=vars))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = _UNNAMED) -> "Replay":
        """Parse a replay, or raise a `PlayhallError` that says what is wrong with it."""
        if len(data) < len(MAGIC) + 2 or not data.startswith(MAGIC):
            raise _bad_replay(gettext("{name} is not a Playhall replay.", name=name))
        if (found := int.from_bytes(data[len(MAGIC) :][:2])) > FORMAT:
            raise PlayhallError(
                ErrorCode.TOO_NEW,
                gettext(
                    "{name} is in replay format {found}, and this Playhall reads up to {known}. "
                    "Update Playhall to open it.",
                    name=name,
                    found=found,
                    known=FORMAT,
                ),
            )
        try:
            replay = _validate(_unpack(_inflate(data[len(MAGIC) + 2 :], name), name))
        except ValidationError as error:
            raise _bad_replay(
                gettext("{name} has been altered: {reason}", name=name, reason=explain(error))
            ) from None
        except (ValueError, TypeError, RecursionError, msgpack.UnpackException):
            raise _bad_replay(
                gettext(
                    "{name} has been altered: it is not msgpack, or a list is too long.", name=name
                )
            ) from None
        if not replay.steps:
            raise _bad_replay(gettext("{name} has been altered: it has no steps.", name=name))
        return replay

    @classmethod
    def read(cls, path: Path) -> "Replay":
        try:
            with path.open("rb") as file:
                return cls.from_bytes(file.read(MAX_BYTES + 1), str(path))
        except OSError as error:
            raise PlayhallError(
                "cannot_read",
                gettext("Cannot read {path}: {reason}.", path=path, reason=error.strerror),
            ) from None

    def save_in(self, folder: Path) -> Path:
        path = folder / self.file_name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.to_bytes())
        except OSError as error:
            raise PlayhallError(
                "cannot_save",
                gettext("Cannot write {path}: {reason}.", path=path, reason=error.strerror),
            ) from None
        return path


def unpacked_size(packed: bytes) -> int:
    """Return how much of a replay's `MAX_BYTES` this msgpack uses up. It may overestimate.

    Data that is rich in lists and maps counts for more, since it meets `MAX_COLLECTIONS` first.
    """
    collections = len(packed.translate(None, _NOT_COLLECTIONS))
    return max(len(packed), collections * (MAX_BYTES // MAX_COLLECTIONS))


def _inflate(body: bytes, name: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(body, MAX_BYTES + 1)
    except zlib.error:
        raise _bad_replay(
            gettext("{name} is damaged or has been altered: its checksum is wrong.", name=name)
        ) from None
    if max(len(plain), len(body) + len(MAGIC)) > MAX_BYTES - 2:
        raise _bad_replay(
            gettext(
                "{name} is too large: a replay unpacks to at most {most} MiB.",
                name=name,
                most=MAX_BYTES >> 20,
            )
        )
    if not inflater.eof:
        raise _bad_replay(gettext("{name} is cut short. Copy or save it again.", name=name))
    if inflater.unused_data:
        raise _bad_replay(gettext("{name} has been altered: something follows its end.", name=name))
    return plain


def _unpack(plain: bytes, name: str) -> object:
    made = itertools.count()

    def counted(collection: object) -> object:
        if next(made) > MAX_COLLECTIONS:
            raise _bad_replay(
                gettext(
                    "{name} is too large: it holds more lists and maps than any match does.",
                    name=name,
                )
            )
        return collection

    return msgpack.unpackb(
        plain,
        list_hook=counted,
        object_hook=counted,
        max_array_len=_LONGEST_LIST,
        max_map_len=_LONGEST_LIST,
    )


def _bad_replay(message: str) -> PlayhallError:
    return PlayhallError("bad_replay", message)


def _validate(value: object) -> Replay:
    """Validate a replay without making an error for each of what may be millions of bad items."""
    for name in ("steps", "poses"):
        rows = value.get(name) if isinstance(value, dict) else None
        if isinstance(rows, list) and any(
            len(row) > 16 for row in rows if type(row) in (list, dict)
        ):
            raise ValueError("a row is too long")
    replay: Replay = _validator().validate_python(value)
    return replay


@cache
def _validator() -> SchemaValidator:
    return SchemaValidator(_failing_fast(TypeAdapter(Replay).core_schema))


def _failing_fast(schema: Any) -> Any:
    """Return a copy of a pydantic schema whose lists and maps stop at their first bad item."""
    if isinstance(schema, list):
        return list(map(_failing_fast, schema))
    if not isinstance(schema, dict):
        return schema
    copy = {key: _failing_fast(value) for key, value in schema.items()}
    return copy | {"fail_fast": True} if schema.get("type") in ("list", "dict") else copy
