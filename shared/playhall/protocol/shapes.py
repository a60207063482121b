"""Annotations that tell `playhall schema` the fields of a map. They play no part in parsing."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Tagged:
    """An event or an action. Its other fields depend on the game, and on its `type`."""

    type: str


@dataclass(frozen=True)
class ShapedAs:
    """An annotation for a map that has the fields of a type, or with `partly` some of them."""

    kind: type
    partly: bool = False

    def __get_pydantic_json_schema__(self, _: object, handler: Any) -> Any:
        schema = handler.generate_json_schema.generate_inner(TypeAdapter(self.kind).core_schema)
        if not self.partly:
            return schema
        # A field that is left out has not changed, so it has no default.
        return {
            "type": "object",
            "properties": {
                name: {keyword: value for keyword, value in field.items() if keyword != "default"}
                for name, field in handler.resolve_ref_schema(schema)["properties"].items()
            },
        }
