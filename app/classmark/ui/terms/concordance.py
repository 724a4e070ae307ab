"""A term's occurrences, one under the other with the term in the middle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem, QTableView

from classmark.domain.cases import Origin
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.terms.wording import class_names
from classmark.ui.widgets import LazyTable, TableView
from classmark.ui.widgets.painting import RowPainter, draw_text
from classmark.ui.widgets.tables import Index

if TYPE_CHECKING:
    from classmark.workflows.terms.reading import Line
    from classmark.workflows.workspace import Workspace


class _Row(NamedTuple):
    line: Line
    verdict: str


class ConcordanceView(TableView):
    def __init__(self, desk: Desk) -> None:
        self.rows: LazyTable[_Row | None] = LazyTable(desk, ("",), _spoken)
        super().__init__("", self.rows, padding=7)
        self._desk = desk
        self.setAccessibleName(self.tr("Concordance"))
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.paint_with(_LinePainter(self))

    @property
    def selected(self) -> list[int]:
        """The ids of the selected occurrences."""
        return [self.rows.keys[index.row()] for index in self.selectionModel().selectedRows()]

    def show_occurrences(self, ids: Sequence[int]) -> None:
        if list(ids) == list(self.rows.keys):
            self.rows.reload()
            return
        scheme = self._desk.scheme
        waiting, aside, unreviewed = self.tr("waiting"), self.tr("set aside"), self.tr("{0} (unreviewed)")

        def fetch(workspace: Workspace, keys: Sequence[int]) -> list[_Row | None]:
            from classmark.workflows.terms.reading import lines

            def verdict(line: Line) -> str:
                names = class_names(workspace.scheme(scheme), line.standing.classes)
                if line.standing.origin is Origin.UNREVIEWED:
                    return unreviewed.format(names)
                return names or (waiting if line.standing.waiting else aside)

            return [_Row(line, verdict(line)) if line else None for line in lines(workspace, scheme, keys)]

        self.rows.set_keys(ids, fetch)


def _spoken(row: _Row | None) -> tuple[str]:
    return (f"{row.line.before}{row.line.occurrence.name}{row.line.after} ({row.verdict})" if row else "",)


class _LinePainter(RowPainter):
    def __init__(self, view: ConcordanceView) -> None:
        super().__init__(view)
        self._view = view

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        if not (row := self._view.rows.row_at(index.row())):
            return
        shades, (line, verdict) = theme.colors(), row
        text = area.adjusted(0, 0, -area.width() // 4, 0)
        left = QRect(text.left(), text.top(), text.width() * 2 // 5, text.height())
        before = theme.metrics().elidedText(
            _flat(line.before[-200:]), Qt.TextElideMode.ElideLeft, left.width()
        )
        painter.setFont(theme.font())
        painter.setPen(QColor(shades.text))
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.drawText(left, flags | Qt.TextFlag.TextIncludeTrailingSpaces, before)
        text.setLeft(left.right() + 1)
        width = draw_text(painter, text, _flat(line.occurrence.name), shades.accent, theme.font(bold=True))
        draw_text(painter, text.adjusted(width, 0, 0, 0), _flat(line.after), shades.text, theme.font())
        settled = line.standing.origin in (Origin.IMPORTED, Origin.REVIEWED)
        side = QRect(text.right() + 12, area.top(), area.right() - text.right() - 12, area.height())
        draw_text(painter, side, verdict, shades.good if settled else shades.muted, theme.font(0.9))


def _flat(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")
