"""Reads gettext's `.po` files. They are read as they are, so there is nothing to compile."""

import logging
from collections.abc import Iterable
from gettext import c2py
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING

from playhall.i18n import CONTEXT_SEPARATOR, Entry

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parent / "catalogues"
"""It has one file for each language but English, such as `tr.po`."""


def read_catalogue(file: Path) -> "Catalog":
    from babel.messages.pofile import read_po  # Imported late: English needs no catalogue.

    with file.open(encoding="utf-8-sig") as opened:
        return read_po(opened, locale=file.stem, abort_invalid=True)


def read_entries(file: Path) -> dict[str, Entry]:
    """Return a file's usable translations, by key. What cannot be used is logged and left out."""
    try:
        catalogue = read_catalogue(file)
        plural_form = c2py(catalogue.plural_expr)
    except Exception as error:  # Babel raises errors of many kinds for a damaged file.
        log.warning("The catalogue %s cannot be read, so its texts stay English: %s", file, error)
        return {}
    entries = {}
    for message in catalogue:
        if not message.id or not is_translated(message):
            continue
        if fault := placeholder_fault(message):
            log.warning("In %s, %r stays English: %s", file, _forms(message.id)[0], fault)
        else:
            entries[key_of(message)] = Entry(_forms(message.string), plural_form)
    return entries


def is_translated(message: "Message") -> bool:
    return not message.fuzzy and all(_forms(message.string))


def key_of(message: "Message") -> str:
    english = _forms(message.id)[0]
    return f"{message.context}{CONTEXT_SEPARATOR}{english}" if message.context else english


def placeholder_fault(message: "Message") -> str | None:
    """Return how a translation's placeholders differ from those of its English, if they do."""
    optional = {"count"} if message.pluralizable else set()
    try:
        wanted = set().union(*map(placeholders, _forms(message.id))) - optional
        for form in _forms(message.string):
            if (found := placeholders(form) - optional) != wanted:
                return f"it has {_listed(found)} where the English has {_listed(wanted)}"
    except ValueError as error:
        return str(error)
    return None


def placeholders(template: str) -> set[str]:
    """Return the names of a template's placeholders. Raise `ValueError` unless all are plain."""
    names = set()
    for _, name, specification, conversion in Formatter().parse(template):
        if name is not None:
            if specification or conversion or not name.isidentifier():
                raise ValueError("a placeholder must be a plain name in braces, such as {name}")
            names.add(name)
    return names


def _forms(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


def _listed(names: set[str]) -> str:
    return " ".join(f"{{{name}}}" for name in sorted(names)) or "no placeholder"
