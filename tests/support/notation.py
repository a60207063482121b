"""Writes the schema's definitions as the tables of protocol.md and events.md do."""

SCALARS = {"string": "str", "integer": "int", "number": "num", "boolean": "bool", "null": "null"}


def type_of(schema):
    if "$ref" in schema:
        name = schema["$ref"].rpartition(".")[2]
        return "map" if name == "Tagged" else name
    if "anyOf" in schema:
        return "/".join(dict.fromkeys(map(type_of, schema["anyOf"])))
    if schema.get("x-msgpack"):
        return "bin"
    if "prefixItems" in schema:
        return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
    if schema["type"] == "array":
        return f"[{type_of(schema['items'])}]"
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return f"{{{type_of(values)}}}" if isinstance(values, dict) else "map"
    return SCALARS[schema["type"]]


def fields_of(definition, *, envelope=(), mark_optional=False):
    """Return each field as `name: type`, or if it may be left out as `name?: type`."""
    if "prefixItems" in definition:
        return [f"{item['title']}: {type_of(item)}" for item in definition["prefixItems"]]
    fields = []
    for name, schema in definition["properties"].items():
        if name in envelope:
            continue
        if mark_optional and name not in definition["required"]:
            fields.append(f"{name}?: {type_of(schema).removesuffix('/null')}")
        else:
            fields.append(f"{name}: {type_of(schema)}")
    return fields
