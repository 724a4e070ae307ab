"""The one shape in which every evaluation reports."""

from dataclasses import dataclass

# A float is a share from 0 to 1 and is shown as a percentage; an int is a count; None does not apply.
Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Table:
    # Its key in JSON output.
    name: str
    title: str
    columns: tuple[str, ...]
    # The first cell of a row names it.
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""

    def as_text(self) -> str:
        lines = [self.columns, *(tuple(map(cell_text, row)) for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = (
            "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
            for first, *rest in lines
        )
        return "\n".join(filter(None, [self.title, *body, self.note]))

    def as_json(self) -> dict[str, object]:
        """With shares as percentages, as in the text."""
        rows = [dict(zip(self.columns, map(_plain, row), strict=True)) for row in self.rows]
        return {"title": self.title, "rows": rows, "note": self.note}


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{100 * cell:.1f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return "-" if cell is None else cell


def _plain(cell: Cell) -> Cell:
    return round(100 * cell, 2) if isinstance(cell, float) else cell
