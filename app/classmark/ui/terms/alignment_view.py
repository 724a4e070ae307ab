"""The precedents of a term: each sentence under the new one, block under block."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from classmark.domain.cases import Origin
from classmark.domain.items import Item, Occurrence
from classmark.domain.suggestions import Precedent
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.terms import alignment_painting as painting
from classmark.ui.terms.alignment_painting import Edit, Placed
from classmark.ui.widgets import column, plain_tip
from classmark.ui.widgets.painting import draw_text

if TYPE_CHECKING:
    from classmark.terms.alignment import Cell, Column
    from classmark.workflows.terms.reading import Aligned
    from classmark.workflows.workspace import Workspace

_ELLIPSIS = 18


class _Card(NamedTuple):
    area: QRectF
    columns: list[Placed]


class AlignmentView(QWidget):
    """Each shows the line around the paired terms, until it is unfolded to its whole sentence."""

    # A precedent was double-clicked: its position.
    opened = Signal(int)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.sheet = _Sheet()
        self.sheet.opened.connect(self.opened)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and every alignment would be laid out again.
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setWidget(self.sheet)
        self.sheet.unfolded.connect(lambda y, half: self._scroll.ensureVisible(0, y, 0, half))
        self._legend = _Legend()
        self.setLayout(column(self._scroll, self._legend, spacing=4))

    def show_precedents(self, item: Item, precedents: Sequence[Precedent]) -> None:
        scheme = self._desk.scheme

        def work(workspace: Workspace) -> list[Aligned]:
            from classmark.workflows.terms.reading import aligned_precedents

            return aligned_precedents(workspace, scheme, item, precedents)

        def arrive(aligned: list[Aligned]) -> None:
            self.sheet.show_aligned(item, aligned)
            self._legend.setVisible(any(one.columns for one in aligned))
            self._scroll.verticalScrollBar().setValue(0)

        if item != self.sheet.item:
            # Tagging the first sentence takes a moment, in which the last item's precedents must not stand.
            self.sheet.show_aligned(item, [])
        self._desk.ask(work, arrive, key=self)


class _Sheet(QWidget):
    opened = Signal(int)
    # The middle and half the height of the card that was unfolded.
    unfolded = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.item: Item | None = None
        self.aligned: Sequence[Aligned] = ()
        # The one that is unfolded, if any.
        self.current = -1
        self._cards: list[_Card] = []
        self.setAccessibleName(self.tr("Precedents aligned with the term’s sentence"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        theme.look().changed.connect(self._lay_out)

    def show_aligned(self, item: Item, aligned: Sequence[Aligned]) -> None:
        self.item, self.aligned, self.current = item, aligned, -1
        self.setAccessibleDescription("\n".join(map(self._spoken, aligned)))
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for position, card in enumerate(self._cards):
            if card.area.contains(event.position()):
                self._unfold(position)
                return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.current >= 0:
            self.opened.emit(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.aligned and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            wanted = self.current + 1 if event.key() == Qt.Key.Key_Down else max(self.current, 0) - 1
            self._unfold(wanted % len(self.aligned))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            under = (
                c for card in self._cards for c, area in card.columns if area.contains(QPointF(event.pos()))
            )
            QToolTip.showText(event.globalPos(), plain_tip("".join(map(self._described, under))), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades = theme.colors()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(shades.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, (aligned, card) in enumerate(zip(self.aligned, self._cards, strict=True)):
                if not card.area.intersects(QRectF(event.rect())):
                    continue
                if position:
                    painter.fillRect(QRectF(0, card.area.top(), card.area.width(), 1), QColor(shades.border))
                self._paint_heading(painter, aligned, card.area, position)
                self._paint_columns(painter, card.columns)

    def _unfold(self, position: int) -> None:
        self.current = position
        self._lay_out()
        area = self._cards[position].area
        self.unfolded.emit(round(area.center().y()), round(area.height() / 2))

    def _lay_out(self) -> None:
        line, width, top = theme.metrics().height(), self.width() - 4, 0.0
        self._cards = []
        for position, aligned in enumerate(self.aligned):
            below = top + (10 if position else 0) + 2 * line + 2
            arrange = painting.wrapped if position == self.current else painting.centred
            columns = arrange(aligned.columns, QRectF(0, below + 6, width, 0)) if aligned.columns else []
            bottom = max((one.area.bottom() + 3 for one in columns), default=below) + 9
            self._cards.append(_Card(QRectF(0, top, width, bottom - top), columns))
            top = bottom
        self.setMinimumHeight(round(top))
        self.update()

    def _paint_heading(self, painter: QPainter, aligned: Aligned, area: QRectF, position: int) -> None:
        shades, line = theme.colors(), theme.metrics().height()
        first = QRect(0, round(area.top()) + (10 if position else 0), round(area.width()), line)
        source = self._source(aligned)
        room = min(theme.metrics(0.9).horizontalAdvance(source) + 2, first.width() // 2)
        focused = self.hasFocus() and position == max(self.current, 0)
        font = theme.font(bold=True)
        font.setUnderline(focused)
        name = " ".join(aligned.case.item.name.split())
        draw_text(painter, first.adjusted(0, 0, -room - 8, 0), name, shades.text, font)
        tone = shades.warning if aligned.case.origin is Origin.UNREVIEWED else shades.muted
        draw_text(painter, first.adjusted(first.width() - room, 0, 0, 0), source, tone, theme.font(0.9))
        shares = self.tr("shares {0}").format(", ".join(aligned.precedent.shares))
        draw_text(painter, first.translated(0, line + 1), shares, shades.muted, theme.font(0.9))

    def _paint_columns(self, painter: QPainter, columns: list[Placed]) -> None:
        """A block that would run off an edge is left out, and an ellipsis says that the sentence goes on."""
        shown = [one for one in columns if painting.in_sight(one, self.width())]
        for one in shown:
            painting.paint_column(painter, *one)
        painter.setPen(QColor(theme.colors().muted))
        painter.setFont(theme.font())
        for end, side in ((0, -_ELLIPSIS), (-1, shown[-1].area.width() if shown else 0)):
            if shown and shown[end] is not columns[end]:
                area = shown[end].area.translated(side, 0)
                area.setWidth(_ELLIPSIS)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "…")

    def _source(self, aligned: Aligned) -> str:
        item = aligned.case.item
        parts = [item.document.source_id if isinstance(item, Occurrence) else self.tr("listed term")]
        if aligned.case.origin is not Origin.IMPORTED:
            reviewed = aligned.case.origin is Origin.REVIEWED
            parts.append(self.tr("reviewed") if reviewed else self.tr("unreviewed"))
        return "  ·  ".join(filter(None, parts))

    def _spoken(self, aligned: Aligned) -> str:
        sentence = " ".join(one.old.text for one in aligned.columns if one.old)
        shares = self.tr("shares {0}").format(", ".join(aligned.precedent.shares))
        return f"{aligned.case.item.name}, {self._source(aligned)}, {shares}. {sentence}"

    def _described(self, one: Column) -> str:
        def cell(side: str, found: Cell | None) -> str:
            kind = ", ".join((found.category, *found.classes)) if found else ""
            return f"{side}: {found.text} ({kind})" if found else f"{side}: —"

        cost = self.tr("Edit cost {0:.2f}").format(one.cost)
        return "\n".join([cell(self.tr("New"), one.new), cell(self.tr("Precedent"), one.old), cost])


class _Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries = (
            (Edit.SAME, 0.0, self.tr("same")),
            (Edit.ALIKE, 0.3, self.tr("alike")),
            (Edit.UNLIKE, 1.0, self.tr("unlike")),
            (Edit.GAP, 1.0, self.tr("no partner")),
        )
        self._order = self.tr("new sentence above, precedent below")
        self.setAccessibleName(self._order)
        self._measure()
        theme.look().changed.connect(self._measure)

    def _measure(self) -> None:
        self.setFixedHeight(theme.metrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, font, x = theme.colors(), theme.font(0.85), 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edit, difference, name in self._entries:
                fill, ink = painting.tones(edit, difference)
                swatch = QRectF(x, 2, self.height(), self.height() - 4)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(fill)
                painter.drawRoundedRect(swatch, 4, 4)
                painter.setFont(font)
                painter.setPen(ink)
                painter.drawText(swatch, Qt.AlignmentFlag.AlignCenter, painting.SIGNS.get(edit, ""))
                x += self.height() + 4
                x += draw_text(painter, self.rect().adjusted(x, 0, 0, 0), name, shades.muted, font) + 10
            if (left := self.width() - theme.metrics(0.85).horizontalAdvance(self._order) - 6) > x:
                draw_text(painter, self.rect().adjusted(left, 0, 0, 0), self._order, shades.muted, font)
