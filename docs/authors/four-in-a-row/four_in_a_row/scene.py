"""The scene that draws the board. Only a client that shows the game imports this."""

from four_in_a_row import COLUMNS, ROWS
from playhall.i18n import gettext
from playhall_client.kit import CENTRE, Rect, Scene, Stage, Ui, draw_backdrop, theme


class BoardScene(Scene):
    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        draw_backdrop(ui, stage)
        table, paint, area = self.table, ui.paint, area.inset(24)
        seat = table.view["seat"]
        heading = gettext("{name}’s turn", name=table.cast.names[seat])
        if seat == table.cast.you:
            heading = gettext("Your turn")
        paint.text(area.cut_top(40, 8), heading, theme.TITLE, table.colour(seat), CENTRE)

        cell = min(area.w / COLUMNS, area.h / ROWS)
        board = ui.panel(area.centred(cell * COLUMNS, cell * ROWS), padding=0)
        for number, column in enumerate(board.columns(COLUMNS)):
            discs = table.view["columns"][number]
            touch = ui.touch(f"column:{number}", column, enabled=table.my_move)
            paint.fill(column, theme.WASH.faded(touch.glow), theme.PANEL_RADIUS)
            if touch.clicked:
                table.act({"type": "drop", "column": number})
            for row in range(ROWS):
                paint.disc(column.at(0.5, 1 - (row + 0.5) / ROWS), cell * 0.4, theme.WELL)
            for row, owner in enumerate(discs):
                height = ui.ease(f"disc:{number}:{row}", row, rate=9, start=ROWS - 1)
                centre = column.at(0.5, 1 - (height + 0.5) / ROWS)
                paint.mark(centre, cell * 0.36, table.colour(owner), owner)
