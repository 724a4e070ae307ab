"""The list of classes to choose from."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from classmark.ui import icons, theme
from classmark.ui.widgets import RowTable, TableView, paint_confidence, percent
from classmark.ui.widgets.painting import RowPainter, draw_text
from classmark.ui.widgets.tables import Index
from classmark.workflows.review.classes import Candidate

# Where a row's tick box lies, from its left edge.
_BOX = range(26, 52)


class CandidateList(TableView):
    ticks_changed = Signal()
    # Right and Left: the next and the previous item.
    turned = Signal(int)

    def __init__(self) -> None:
        self.table = RowTable[Candidate]([""], lambda candidate: [self._spoken(candidate)])
        super().__init__("", self.table)
        self.setAccessibleName(self.tr("Suggestions"))
        # In the order ticked, since the first class is the one that a book shelves under.
        self.ticked: list[str] = []
        # A word beside a class: that the item has it now, or that it is proposed.
        self.tags: dict[str, str] = {}
        self.numbered = True
        self.id_width = 0
        self.paint_with(_CandidatePainter(self))

    @property
    def highlighted(self) -> Candidate | None:
        return self.table.row_at(self.position)

    def show_candidates(
        self, candidates: Sequence[Candidate], highlighted: str, numbered: bool = True
    ) -> None:
        self.numbered = numbered
        ids = [candidate.class_id for candidate in candidates]
        self.id_width = max(map(len, ids), default=0)
        self.table.set_rows(candidates)
        self.select(ids.index(highlighted) if highlighted in ids else -1)

    def tick(self) -> None:
        if self.numbered and (candidate := self.highlighted):
            if candidate.class_id in self.ticked:
                self.ticked.remove(candidate.class_id)
            else:
                self.ticked.append(candidate.class_id)
            self.viewport().update()
            self.ticks_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.tick()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.turned.emit(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._on_box(event):
            self.tick()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_box(event):
            self.tick()
        else:
            super().mouseDoubleClickEvent(event)

    def _on_box(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        return self.numbered and point.x() in _BOX and self.indexAt(point).isValid()

    def _spoken(self, candidate: Candidate) -> str:
        """For a screen reader, and as the tooltip."""
        parts = (
            f"{candidate.class_id} {candidate.caption}".strip(),
            candidate.heading and self.tr("under {0}").format(candidate.heading),
            "" if candidate.confidence is None else percent(candidate.confidence),
            self.tags.get(candidate.class_id, ""),
            self.tr("ticked") if candidate.class_id in self.ticked else "",
        )
        return ", ".join(filter(None, parts))


class _CandidatePainter(RowPainter):
    def __init__(self, view: CandidateList) -> None:
        super().__init__(view)
        self._view = view

    def paint_row(self, painter: QPainter, area: QRect, option: QStyleOptionViewItem, index: Index) -> None:
        view, shades = self._view, theme.colors()
        candidate = view.table.rows[index.row()]
        if view.numbered:
            draw_text(
                painter, area, str(index.row() + 1) if index.row() < 9 else "", shades.muted, theme.font(0.9)
            )
            self._box(painter, QRect(area.left() + 20, area.center().y() - 6, 14, 14), candidate.class_id)
            area.setLeft(area.left() + 44)
        if candidate.confidence is not None:
            # In a narrow list the caption needs the bar's room.
            bar, line = QRect(area), theme.metrics().height()
            bar.setLeft(area.right() - line * (5 if area.width() > 25 * line else 2))
            painter.setFont(theme.font())
            paint_confidence(painter, bar, candidate.confidence)
            area.setRight(bar.left() - 10)
        tag = view.tags.get(candidate.class_id) or ("" if candidate.listed else self.tr("not listed"))
        if tag:
            chip = area.adjusted(area.width() - theme.metrics(0.9).horizontalAdvance(tag) - 13, 4, 0, -4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.info_soft))
            painter.drawRoundedRect(chip, 4, 4)
            draw_text(painter, chip.adjusted(6, 0, 0, 0), tag, shades.info, theme.font(0.9))
            area.setRight(chip.left() - 8)
        # A class with next to no chance stays in reach, but does not draw the eye.
        faint = (
            candidate.confidence is not None and candidate.confidence < 0.005 and index.row() != view.position
        )
        ink = shades.muted if faint else shades.text
        used = draw_text(painter, area, candidate.class_id, ink, theme.font(bold=True))
        column = theme.metrics(bold=True).horizontalAdvance("0" * min(view.id_width, 12))
        area.setLeft(area.left() + max(used, column) + 12)
        # Captions that begin alike would all be cut to the same words.
        start = theme.metrics().elidedText(candidate.caption, Qt.TextElideMode.ElideRight, area.width())[:-1]
        alike = sum(other.caption.startswith(start) for other in view.table.rows) > 1
        used = draw_text(painter, area, candidate.caption, ink, theme.font(), keep_end=alike)
        area.setLeft(area.left() + used + 10)
        if area.width() > theme.metrics(0.9).horizontalAdvance(candidate.heading):
            draw_text(painter, area, candidate.heading, shades.muted, theme.font(0.9))

    def _box(self, painter: QPainter, box: QRect, class_id: str) -> None:
        shades, ticked = theme.colors(), class_id in self._view.ticked
        painter.setPen(QColor(shades.accent if ticked else shades.muted))
        painter.setBrush(QColor(shades.accent if ticked else shades.surface))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5)
        if ticked:
            painter.drawPixmap(box.left() + 1, box.top() + 1, icons.pixmap("check", 12, "on_accent"))
