"""Exports a world to a JSON file, and imports one."""

import json
from pathlib import Path

from playhall.errors import Invalid, PlayhallError
from playhall.files import expand, home, write_private
from playhall.games.multiverse.model import World
from playhall_client.kit import Dialog, Props, Rect, Table, TextField, Ui, controls, theme
from playhall_client.look import gettext

_LARGEST_FILE = 1 << 20


def export(props: Props, world: World) -> None:
    """Write the world to a file with a new name, so that no earlier export is overwritten."""
    folder = home() / "worlds"
    names = (folder / f"multiverse-{n}.json" for n in range(1, 10**6))
    path = next(name for name in names if not name.exists())
    try:
        write_private(path, world.model_dump_json(indent=2).encode())
    except OSError as error:
        props.table.warn(
            gettext("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        )
    else:
        props.toast(gettext("Exported to {path}", path=path))


def read_world(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            world = json.loads(file.read(_LARGEST_FILE))
    except OSError as error:
        text = gettext("Cannot read {path}: {reason}.", path=path, reason=error.strerror)
        raise Invalid("bad_file", text) from None
    except json.JSONDecodeError as error:
        text = gettext("{file} is not JSON: see line {line}, column {column}.")
        text = text.format(file=path.name, line=error.lineno, column=error.colno)
        raise Invalid("bad_file", text) from None
    except (ValueError, RecursionError):
        raise Invalid(
            "bad_file", gettext("{file} is not JSON that can be read.", file=path.name)
        ) from None
    if not isinstance(world, dict):
        text = gettext("{file} must hold a JSON object, as Export writes.", file=path.name)
        raise Invalid("bad_file", text)
    return world


class ImportForm(Dialog):
    """A dialog that asks for a file. It stays open, with the error, if the file is refused."""

    def __init__(self, table: Table) -> None:
        super().__init__(gettext("Import a world"))
        self._table = table
        self._error = ""
        latest = max(
            (home() / "worlds").glob("*.json"), key=lambda p: p.stat().st_mtime, default=""
        )
        self._path = TextField(
            str(latest), hint=gettext("The path of a .json file"), wants_focus=True
        )

    def content(self, ui: Ui, column: Rect) -> None:
        ui.paint.paragraph(
            column, gettext("It takes the place of this world."), colour=theme.MUTED, gap=12
        )
        controls.caption(ui, column, gettext("File"))
        if self._path.draw(ui, "path", column.cut_top(theme.CONTROL, 14)):
            self._submit()
        if self._error:
            ui.paint.paragraph(column, self._error, theme.SMALL, theme.RED, gap=10)
        column.cut_top(4)
        if (
            controls.button(
                ui, "submit", column.cut_top(44), gettext("Import"), finish=controls.PRIMARY
            )
            or ui.confirmed
        ):
            self._submit()

    def _submit(self) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            self._error, self.closed = refusal.translatable if refusal else "", refusal is None

        if not (path := self._path.text.strip(" \"'")):
            self._error = gettext("Type the path of a file that Export has written.")
            return
        self._error = ""
        try:
            world = read_world(expand(path))
            self._table.act({"type": "patch", "state": world, "whole": True}, answered)
        except Invalid as error:
            self._error = error.translatable
