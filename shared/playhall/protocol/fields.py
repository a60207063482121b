"""The types of fields that several messages have."""

from typing import Literal

Phase = Literal["waiting", "playing", "finished"]
Speed = Literal[1, 2, 4]
RequestId = int | str | None
