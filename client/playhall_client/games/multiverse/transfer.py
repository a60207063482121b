"""A world as a JSON file."""

import json
from pathlib import Path

from playhall.errors import Invalid, PlayhallError
from playhall.files import expand, home, write_private
from playhall.games.multiverse.model import World
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall_client.base.rect import Rect
from playhall_client.scenes.base import Props
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.fields import Field
from playhall_client.ui.form import Form

_LARGEST_FILE = 16 * MAX_REQUEST_BYTES


def export(props: Props, world: World) -> None:
    """Under a new name each time, so that no earlier export is lost."""
    folder = home() / "worlds"
    names = (folder / f"multiverse-{n}.json" for n in range(1, 10**6))
    path = next(name for name in names if not name.exists())
    try:
        write_private(path, world.model_dump_json(indent=2).encode())
    except OSError as error:
        props.table.warn(f"Cannot write {path}: {error.strerror}.")
    else:
        props.toast(f"Exported to {path}")


def read_world(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            world = json.loads(file.read(_LARGEST_FILE))
    except OSError as error:
        raise Invalid("bad_file", f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise Invalid("bad_file", f"{path.name} is not JSON: {error}.") from None
    if not isinstance(world, dict):
        raise Invalid("bad_file", f"{path.name} must hold a JSON object, as Export writes.")
    return world


class ImportForm(Form):
    def __init__(self, table: Table) -> None:
        super().__init__("Import a world", "Import")
        self._table = table
        latest = max(
            (home() / "worlds").glob("*.json"), key=lambda p: p.stat().st_mtime, default=""
        )
        self._path = Field(str(latest), hint="The path of a .json file", wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        ui.paint.paragraph(column, "It takes the place of this world.", colour=theme.MUTED, gap=12)
        self.field(ui, column, "path", "File", self._path)

    def submit(self) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            self.fault, self.closed = str(refusal or ""), refusal is None

        world = read_world(expand(self._path.text.strip(" \"'")))
        self._table.act({"type": "patch", "state": world, "whole": True}, answered)
