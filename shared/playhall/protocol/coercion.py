"""Accepts what other languages send: null for a missing value, and a float for a large integer."""

from types import NoneType
from typing import Any, get_args

from pydantic import BaseModel

_INTEGER_LIMIT = 1 << 63


def whole(value: object) -> object:
    """Return a float as an integer if it is one that fits 64 bits, and anything else as it is.

    JavaScript has one type of number, and its encoders send one that needs over 32 bits as a float.
    """
    if isinstance(value, float) and value.is_integer() and abs(value) < _INTEGER_LIMIT:
        return int(value)
    return value


def coerced(model: type[BaseModel], given: dict[Any, Any]) -> dict[str, Any]:
    """Return the fields of a model with whole numbers as integers, and without the nulls that
    stand for a missing value. A null stays in a field that is required, or that may be `None`.
    """
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if name not in given:
            continue
        value, members = given[name], get_args(field.annotation)
        inner: Any = next(filter(_is_model, (field.annotation, *members)), None)
        if inner and isinstance(value, dict):
            fields[name] = coerced(inner, value)
        elif value is not None or field.is_required() or NoneType in members:
            fields[name] = whole(value)
    return fields


def _is_model(hint: object) -> bool:
    return BaseModel in getattr(hint, "__mro__", ())
