"""Turns Python types into JSON Schema, with their docstrings as descriptions."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

Schema = dict[str, Any]

BINARY: Schema = {
    "type": "string",
    "contentEncoding": "base64",
    "pattern": "^[A-Za-z0-9+/]*={0,2}$",
    "x-msgpack": "bin",
}


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


class Root(NamedTuple):
    """A type that gets a definition under a name of our choosing."""

    hint: Any
    mode: JsonSchemaMode
    """`validation` for what a client sends, and `serialization` for what it receives."""


class Generator(GenerateJsonSchema):
    """Makes schemas that allow unknown fields in whatever a client receives.

    The schema of what a client sends is as strict as its model.
    """

    def __init__(self) -> None:
        super().__init__(by_alias=False, ref_template="{model}")

    def definitions_of(self, roots: Mapping[str, Root], prefix: str) -> dict[str, Schema]:
        """Return a definition of each root, and under `prefix` of each type that they refer to."""
        inputs = [(name, r.mode, TypeAdapter(r.hint).core_schema) for name, r in roots.items()]
        schemas, parts = self.generate_definitions(inputs)
        names: dict[str, str] = {part: f"{prefix}.{part}" for part in parts}
        unused: dict[str, Schema] = {str(part): schema for part, schema in parts.items()}
        defined = {}
        for (name, _), schema in schemas.items():
            if schema.keys() == {"$ref"} and schema["$ref"] in unused:
                names[schema["$ref"]] = name
                defined[name] = unused.pop(schema["$ref"])
            else:
                defined[name] = schema
        defined |= {names[part]: schema for part, schema in unused.items()}
        return {name: _renamed(schema, names) for name, schema in defined.items()}

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def bytes_schema(self, schema: Any) -> Schema:
        return dict(BINARY)

    def model_schema(self, schema: Any) -> Schema:
        return self._described(super().model_schema(schema), schema["cls"])

    def dataclass_schema(self, schema: Any) -> Schema:
        return self._described(super().dataclass_schema(schema), schema["cls"])

    def typed_dict_schema(self, schema: Any) -> Schema:
        return self._described(super().typed_dict_schema(schema), schema.get("cls"))

    def named_tuple_schema(self, schema: Any) -> Schema:
        array, cls = super().named_tuple_schema(schema), schema["cls"]
        for name, item in zip(cls._fields, array.get("prefixItems", ()), strict=False):
            item["title"] = name
            if text := field_docstrings(cls).get(name):
                item["description"] = text
        if self.mode == "serialization":  # Every item is sent, and a later version may add more.
            array["minItems"] = len(cls._fields)
            array.pop("maxItems", None)
        if not cls.__doc__.startswith(f"{cls.__name__}("):
            array["description"] = inspect.cleandoc(cls.__doc__)
        return array

    def tagged_union_schema(self, schema: Any) -> Schema:
        union = super().tagged_union_schema(schema)
        union.pop("discriminator", None)  # It is OpenAPI's keyword, not JSON Schema's.
        if not callable(schema["discriminator"]):
            return union
        # With no tag, a value may fit several forms. A field that only one form has must still be
        # checked, although the others would let it pass as unknown.
        forms = [self.resolve_ref_schema(form).get("properties", {}) for form in union["oneOf"]]
        own = {n: f for form in forms for n, f in form.items() if sum(n in o for o in forms) == 1}
        return {"anyOf": union["oneOf"], "properties": own}

    def _described(self, schema: Schema, cls: type | None) -> Schema:
        fields = schema.get("properties", {})
        for name, text in field_docstrings(cls).items() if cls else ():
            if name in fields:
                fields[name].setdefault("description", text)
        if "const" in fields.get("type", {}) and "type" not in schema.get("required", ()):
            schema["required"] = ["type", *schema.get("required", ())]
            fields["type"].pop("default", None)
        if self.mode == "serialization" and schema.get("additionalProperties") is False:
            del schema["additionalProperties"]
        return schema


class ProtocolGenerator(Generator):
    """The generator for the protocol, in whose requests an optional field may also be null."""

    def default_schema(self, schema: Any) -> Schema:
        field, inner = super().default_schema(schema), schema["schema"]
        if self.mode == "serialization" or inner["type"] == "nullable" or "const" in field:
            return field
        default = {"default": field.pop("default")} if "default" in field else {}
        return {"anyOf": [field, {"type": "null"}], **default}


class GameGenerator(Generator):
    """The generator for a game. A view's fields are all required, since it is dumped whole."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        if self.mode == "serialization" and field["type"] != "typed-dict-field":
            return not field.get("serialization_exclude_if")
        return super().field_is_required(field, total)


@cache
def field_docstrings(cls: type) -> dict[str, str]:
    """Return the docstring under each field of a class and its bases, if their source is there."""
    found: dict[str, str] = {}
    # A `TypedDict` has its bases only in `__orig_bases__`.
    for base in reversed((*cls.__bases__, *vars(cls).get("__orig_bases__", ()))):
        if isinstance(base, type) and base is not BaseModel:
            found |= field_docstrings(base)
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return found
    for pair in pairwise(getattr(definition, "body", ())):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Return a schema with its references pointed at their new names."""
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    renamed = {key: _renamed(item, names) for key, item in value.items()}
    target = value.get("$ref")
    return renamed | reference(names[target]) if isinstance(target, str) else renamed
