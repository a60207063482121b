"""Makes a valid value of any type that is sent or stored, so that a new field needs no new seed."""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from typing_extensions import get_type_hints, is_typeddict

# The text has the form of a commitment, which is the strictest that any field asks for.
_SCALARS = {str: "a" * 64, int: 1, float: 1.5, bool: True, bytes: bytes(32), Any: [1]}


def example(hint):
    """Return plain data of this type, with every optional part present."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return arguments[0]
    if origin in (Union, UnionType):
        return example(next(each for each in arguments if each is not NoneType))
    if origin in (dict, Mapping):
        return {"key": example(arguments[1])}
    if origin in (list, Sequence, set):
        return [example(arguments[0])]
    if origin is tuple:
        return [example(each) for each in arguments if each is not ...]
    if hint in _SCALARS:
        return _SCALARS[hint]
    hints = get_type_hints(hint)
    if issubclass(hint, BaseModel):
        return {name: example(hints[name]) for name in hint.model_fields}
    fields = {name: example(each) for name, each in hints.items()}
    return fields if is_dataclass(hint) or is_typeddict(hint) else list(fields.values())
