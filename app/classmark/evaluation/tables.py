"""A table of figures with its title, as every evaluation reports."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, slots=True)
class Table:
    # Its key in JSON output.
    name: str
    title: str
    # The index names the rows. A float is a share from 0 to 1, shown as a percentage; an int is a count.
    figures: pd.DataFrame
    note: str = ""

    def cells(self) -> pd.DataFrame:
        """Everything as text, with the rows' names in the first column."""
        return self.figures.reset_index().astype(object).map(_text)

    def as_text(self) -> str:
        cells = self.cells()
        # Pandas aligns an index to the left, and prints the columns' name above it.
        body = cells.set_index(cells.columns[0]).rename_axis(index=None, columns=cells.columns[0])
        return "\n".join(filter(None, [self.title, body.to_string() if len(body) else "None.", self.note]))

    def as_json(self) -> dict[str, object]:
        rows = self.figures.reset_index().to_dict("records")
        plain = [{column: _plain(cell) for column, cell in row.items()} for row in rows]
        return {"title": self.title, "rows": plain, "note": self.note}


def _text(cell: object) -> str:
    if pd.isna(cell):
        return "-"
    if isinstance(cell, float):
        return f"{100 * cell:.1f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def _plain(cell: object) -> object:
    if pd.isna(cell):
        return None
    return round(100 * cell, 2) if isinstance(cell, float) else cell
