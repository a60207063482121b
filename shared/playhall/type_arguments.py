"""Finds the type arguments that a class gives to a generic ancestor, however it inherits."""

from collections.abc import Iterator, Mapping
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel


def type_arguments(cls: type, ancestor: type) -> tuple[Any, ...]:
    """Return the type that `cls` gives to each parameter of `ancestor`.

    A parameter that is never given comes back as a `TypeVar`. If several bases lead to `ancestor`,
    the first one that gives a type other than `Any` decides.
    """
    paths = _arguments_by_path(cls, ancestor, {})
    return tuple(min(candidates, key=_vagueness) for candidates in zip(*paths, strict=True))


def _vagueness(hint: Any) -> int:
    return 2 if isinstance(hint, TypeVar) else 1 if hint is Any else 0


def _arguments_by_path(
    cls: Any, ancestor: Any, given: Mapping[Any, Any]
) -> Iterator[tuple[Any, ...]]:
    """Yield the arguments that reach `ancestor` along each chain of bases.

    `given` maps the type variables of `cls` to the types that its subclass gave them.
    """
    if cls is ancestor:
        yield tuple(given.get(parameter, parameter) for parameter in cls.__parameters__)
        return
    # `__orig_bases__` is inherited like any attribute, so only the class's own may be read.
    bases = vars(cls).get("__orig_bases__", cls.__bases__)
    # What a class says of the ancestor directly comes before what it inherits.
    for base in sorted(bases, key=lambda each: get_origin(each) is not ancestor):
        parent: Any = get_origin(base) or base
        if ancestor in getattr(parent, "__mro__", ()):
            arguments = [_substitute(argument, given) for argument in get_args(base)]
            yield from _arguments_by_path(
                parent, ancestor, dict(zip(parent.__parameters__, arguments, strict=False))
            )


def _substitute(hint: Any, given: Mapping[Any, Any]) -> Any:
    """Return the hint with its type variables replaced, such as `list[int]` for `list[T]`."""
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if get_origin(hint) in (Union, UnionType):
        return Union[tuple(_substitute(member, given) for member in get_args(hint))]  # noqa: UP007
    if get_origin(hint):
        parameters = getattr(hint, "__parameters__", ())
    elif BaseModel in getattr(hint, "__mro__", ())[1:]:  # `Model[T]` is a class, not an alias.
        parameters = hint.__pydantic_generic_metadata__["parameters"]
    else:
        parameters = ()
    return hint[tuple(given.get(each, each) for each in parameters)] if parameters else hint
