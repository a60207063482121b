"""Brings every language's catalogue up to date with the source, or starts one for a new language.

python client/tools/update_catalogues.py [LANGUAGE]

New messages are added with no translation, and those that the source no longer has are dropped.
"""

import ast
import pkgutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import write_po

from playhall.catalog import games
from playhall_client.i18n.catalogue import FOLDER, is_translated, placeholders, read_catalogue

ROOT = Path(__file__).parents[2]
PACKAGES = ("client/playhall_client", "server/playhall_server", "shared/playhall")
_TEXT_ARGUMENTS = {"gettext": 1, "ngettext": 2, "pgettext": 2}
"""How many of each function's first arguments make up the message."""


class Found(NamedTuple):
    """A message, and the file that has it."""

    english: str | tuple[str, str]
    context: str | None
    file: str


def template() -> Catalog:
    """Return every message, with no translations. Raise `ValueError` at a call that is wrong."""
    catalogue = Catalog()
    for found in (*_in_source(), *_in_options(), *_in_game_data()):
        if isinstance(found.english, str) and not found.english:
            continue
        known = catalogue.get(found.english, found.context)
        if known and known.id != found.english:
            raise ValueError(f"{found.file}: {found.english!r} clashes with {known.id!r}.")
        catalogue.add(found.english, locations=[(found.file, 0)], context=found.context)
    return catalogue


def update(code: str, messages: Catalog) -> Catalog:
    """Return a language's catalogue with exactly these messages."""
    file = FOLDER / f"{code}.po"
    if file.exists():
        catalogue = read_catalogue(file)
    else:
        catalogue = Catalog(code, project="Playhall", header_comment="", fuzzy=False)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes "50% of" for a placeholder.
    return catalogue


def write(catalogue: Catalog, file: Path) -> None:
    with file.open("wb") as opened:
        write_po(opened, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def _in_source() -> Iterator[Found]:
    for package in PACKAGES:
        for file in sorted((ROOT / package).rglob("*.py")):
            if "gettext(" not in (source := file.read_text("utf-8")):
                continue
            calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
            name = file.relative_to((ROOT / package).parent).as_posix()
            for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
                if found := message_of(call, name):
                    yield found


def message_of(call: ast.Call, file: str) -> Found | None:
    """Return the message of a call that marks one. A text that is data is found elsewhere."""
    function = call.func.id if isinstance(call.func, ast.Name) else ""
    arguments, place = call.args[: _TEXT_ARGUMENTS.get(function, 0)], f"{file}:{call.lineno}"
    if any(isinstance(each, ast.JoinedStr | ast.BinOp | ast.IfExp) for each in arguments):
        raise ValueError(f"{place}: give {function} a whole text, with placeholders.")
    texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
    if not texts or len(texts) < len(arguments):
        return None
    context = texts.pop(0) if function == "pgettext" else None
    counted = {"count"} if function == "ngettext" else set()
    try:
        wanted = set().union(*map(placeholders, texts)) - counted
    except ValueError as error:
        raise ValueError(f"{place}: {error}.") from None
    given = {keyword.arg for keyword in call.keywords}
    if given and None not in given and given != wanted:
        raise ValueError(f"{place}: the parameters are not the text's placeholders.")
    return Found((texts[0], texts[1]) if counted else texts[0], context, file)


def _in_options() -> Iterator[Found]:
    """Yield the words of the built-in games' options, which a room's panel shows."""
    for key, game in games().items():
        if type(game).__module__.startswith("playhall.games."):
            for schema in game.options_type.model_json_schema().get("properties", {}).values():
                if not schema.get("hidden"):
                    for text in (schema["title"], schema.get("description", "")):
                        yield Found(text, None, f"playhall/games/{key}")


def _in_game_data() -> Iterator[Found]:
    """Yield the texts that a built-in game keeps as data, which its `data_texts` module lists."""
    for key in games():
        package = f"playhall_client.games.{key}"
        if find_spec(package) and find_spec(f"{package}.data_texts"):
            for text in pkgutil.resolve_name(f"{package}.data_texts:texts")():
                yield Found(str(text), None, f"playhall/games/{key}")


def main() -> None:
    messages = template()
    for code in sys.argv[1:] or [file.stem for file in FOLDER.glob("*.po")]:
        write(catalogue := update(code, messages), FOLDER / f"{code}.po")
        missing = sum(not is_translated(message) for message in catalogue if message.id)
        print(f"{code}.po has {len(catalogue)} messages, of which {missing} need a translation.")


if __name__ == "__main__":
    main()
