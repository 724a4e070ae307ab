"""An abstract with its terms marked. Any stretch of it can be selected and made a term."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from classmark.domain.cases import Origin, Standing
from classmark.domain.items import Document
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.review.key_button import KeyButton
from classmark.ui.terms.wording import class_names
from classmark.ui.widgets import Button, Panel, Placeholder, RichText, plain_tip

if TYPE_CHECKING:
    from classmark.workflows.terms.reading import Line
    from classmark.workflows.workspace import Workspace

_Underline = QTextCharFormat.UnderlineStyle


class AbstractPanel(Panel):
    # The document, start and end of the selection.
    term_made = Signal(int, int, int)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.text = MarkedText()
        self._shown = Placeholder(self.text)
        self._shown.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.make = KeyButton(self.tr("Make the selection a term"), "A", self.make_term)
        self.text.selectionChanged.connect(
            lambda: self.make.setEnabled(self.text.textCursor().hasSelection())
        )
        self.make.setEnabled(False)
        self.header.setSpacing(0)
        self.header.addWidget(self.make)
        for by, sign, tip in ((-1, "‹", self.tr("Previous abstract")), (1, "›", self.tr("Next abstract"))):
            button = Button(sign, lambda by=by: self.turn(by), "quiet", tip=tip)  # type: ignore[misc]
            button.setAccessibleName(tip)
            self.header.addWidget(button)
        legend = RichText(self.tr("What the marks mean"))
        legend.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        legend.shrink_to_fit(True)
        legend.show_html(self._legend)
        self.body.addWidget(self._shown, 1)
        self.body.addWidget(legend)
        self.body.setSpacing(2)
        self.clear()

    def clear(self) -> None:
        self.text.shown = None
        self.set_title(self.tr("Abstract"))
        self._shown.say("", self.tr("Choose a line of the concordance to read its abstract."), "file")

    def show_abstract(self, document: int, current: Collection[int] = (), focus: int = 0) -> None:
        """`current` are the occurrences of the chosen term, and `focus` is the one to scroll to."""
        scheme = self._desk.scheme

        def work(workspace: Workspace) -> tuple[Document | None, list[Line], dict[int, str]]:
            from classmark.workflows.terms.reading import abstract_with_terms

            text, lines = abstract_with_terms(workspace, scheme, document)
            target = workspace.scheme(scheme)
            return (
                text,
                lines,
                {line.occurrence.id: class_names(target, line.standing.classes) for line in lines},
            )

        def arrive(found: tuple[Document | None, list[Line], dict[int, str]]) -> None:
            text, lines, classes = found
            if text is None:
                self.clear()
                return
            page = sum(text.page_at(line.occurrence.start) for line in lines if line.occurrence.id == focus)
            title = self.tr("Text {0}, p. {1}") if page else self.tr("Abstract {0}")
            self.set_title(title.format(text.source_id, page).strip())
            self._shown.show_content()
            self.text.show_marked(text, lines, classes, current, focus)

        self._desk.ask(work, arrive, key=self)

    def turn(self, by: int) -> None:
        shown = self.text.shown.id if self.text.shown else 0

        def work(workspace: Workspace) -> int:
            from classmark.workflows.terms.reading import next_abstract

            return next_abstract(workspace, shown, by)

        self._desk.ask(work, lambda document: self.show_abstract(document, self.text.current), key=self)

    def make_term(self) -> None:
        if self.text.shown and self.text.textCursor().hasSelection():
            self.term_made.emit(self.text.shown.id, *self.text.selected_span())

    def _legend(self) -> str:
        shades = theme.colors()
        marks = (
            (
                self.tr("this term"),
                f"background: {shades.accent}; color: {shades.on_accent}; font-weight: 600",
            ),
            (self.tr("waiting"), "text-decoration: underline"),
            (self.tr("unreviewed"), f"background: {shades.info_soft}; font-style: italic"),
            (self.tr("classified"), f"background: {shades.good_soft}"),
        )
        spans = (f'<span style="{style}">&nbsp;{name}&nbsp;</span>' for name, style in marks)
        return f'<span class="small">{"&nbsp; ".join(spans)}</span>'


class MarkedText(QTextBrowser):
    # A marked occurrence was clicked.
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.shown: Document | None = None
        self.current: Collection[int] = ()
        self._lines: Sequence[Line] = ()
        self._classes: Mapping[int, str] = {}
        self.setAccessibleName(self.tr("The abstract with its terms"))
        self.setTabChangesFocus(True)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(1)
        theme.look().changed.connect(self._draw)

    def show_marked(
        self,
        text: Document,
        lines: Sequence[Line],
        classes: Mapping[int, str],
        current: Collection[int],
        focus: int,
    ) -> None:
        scrolled = self.verticalScrollBar().value() if text == self.shown else 0
        # The longest first, so that a nested term is marked over the one that holds it.
        self._lines = sorted(lines, key=lambda line: line.occurrence.start - line.occurrence.end)
        self.shown, self._classes, self.current = text, classes, current
        self._draw()
        self.verticalScrollBar().setValue(scrolled)
        for line in lines:
            if line.occurrence.id == focus:
                self.setTextCursor(self.cursor_over(line.occurrence.end, line.occurrence.end))
                self.ensureCursorVisible()

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        """Qt counts UTF-16 units, where offsets count characters."""
        assert self.shown
        cursor, body = QTextCursor(self.document()), self.shown.body
        for offset, mode in (
            (start, QTextCursor.MoveMode.MoveAnchor),
            (end, QTextCursor.MoveMode.KeepAnchor),
        ):
            cursor.setPosition(len(body[:offset].encode("utf-16-le")) // 2, mode)
        return cursor

    def selected_span(self) -> tuple[int, int]:
        return self._offset(self.textCursor().selectionStart()), self._offset(
            self.textCursor().selectionEnd()
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection() and (under := self._under(event.position().toPoint())):
            self.picked.emit(under[-1].occurrence.id)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            names = (
                f"{line.occurrence.name}: {self._classes[line.occurrence.id] or self.tr('waiting')}"
                for line in self._under(event.pos())
            )
            QToolTip.showText(event.globalPos(), plain_tip("\n".join(names)), self)
            return True
        return super().viewportEvent(event)

    def _offset(self, position: int) -> int:
        assert self.shown
        return len(self.shown.body.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))

    def _under(self, point: QPoint) -> list[Line]:
        at = self._offset(self.cursorForPosition(point).position()) if self.shown else -1
        return [line for line in self._lines if line.occurrence.start <= at <= line.occurrence.end]

    def _draw(self) -> None:
        if self.shown is None:
            return
        title, text = self.shown.title, self.shown.text
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        # Every character of the body keeps its position: a line break stands for the space after the title.
        cursor.insertText("\n".join(filter(None, (title, text))).replace("\r", " "), QTextCharFormat())
        spacing = cursor.blockFormat()
        spacing.setLineHeight(122, spacing.LineHeightTypes.ProportionalHeight.value)
        spacing.setBottomMargin(5)
        self.cursor_over(0, len(self.shown.body)).setBlockFormat(spacing)
        heading = QTextCharFormat()
        heading.setFontWeight(QFont.Weight.DemiBold)
        self.cursor_over(0, len(title)).mergeCharFormat(heading)
        for line in sorted(self._lines, key=lambda line: line.occurrence.id in self.current):
            mark = _mark(line.standing, line.occurrence.id in self.current)
            self.cursor_over(line.occurrence.start, line.occurrence.end).mergeCharFormat(mark)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)


def _mark(standing: Standing, current: bool) -> QTextCharFormat:
    shades, mark = theme.colors(), QTextCharFormat()
    unreviewed = standing.origin is Origin.UNREVIEWED
    # Most words of a text may wait, so waiting has no colour and what is settled stands out.
    if current or not standing.waiting:
        shade = shades.info_soft if unreviewed else shades.good_soft
        mark.setBackground(QColor(shades.accent if current else shade))
    mark.setFontItalic(unreviewed)
    mark.setUnderlineStyle(_Underline.DotLine if standing.waiting else _Underline.NoUnderline)
    mark.setUnderlineColor(QColor(shades.on_accent if current else shades.muted))
    if current:
        mark.setForeground(QColor(shades.on_accent))
        mark.setFontWeight(QFont.Weight.DemiBold)
    return mark
