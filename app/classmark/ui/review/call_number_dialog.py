"""Finishing a call number beside its shelf neighbours."""

import re
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QWidget

from classmark.domain.call_number import CallNumber
from classmark.domain.items import Document
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.review.markup import paragraph
from classmark.ui.widgets import Dialog, Label, Panel, RichText, combo, plain_tip, shortened, unmarked
from classmark.workflows.shelving.call_numbers import Proposal
from classmark.workflows.shelving.neighbours import Neighbours, shelf_neighbours

NEIGHBOURS = 4
_PLACE = re.compile(r"[A-Z]{1,2}\d+(?:\.\d)?")


class CallNumberDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget, document: Document, proposal: Proposal) -> None:
        super().__init__(
            parent,
            self.tr("Call number"),
            shortened(document.name, 200),
        )
        self._desk, self._document, self._proposal = desk, document, proposal
        start = proposal.call_number
        unconfirmed = self.tr(" (unconfirmed)")
        # Any code can be typed, listed or not.
        self.place = combo(
            "",
            [
                ("", ""),
                *((f"{p.code} {p.name}{unconfirmed * (not p.confirmed)}", p.code) for p in proposal.places),
            ],
        )
        self.place.setEditable(True)
        self.place.setSizeAdjustPolicy(self.place.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.place.setMinimumContentsLength(20)
        completer, editor = self.place.completer(), self.place.lineEdit()
        assert completer and editor
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        editor.setPlaceholderText(
            self.tr("Type a place") if proposal.takes_place else self.tr("None for this class")
        )
        self.prefix, self.cutter, self.year = QLineEdit(start.prefix), QLineEdit(), QLineEdit()
        self.prefix.setMinimumWidth(theme.metrics().horizontalAdvance("Oversize") + 20)
        self._fill(start)
        fields = QGridLayout()
        fields.setVerticalSpacing(2)
        for place, (name, field) in enumerate(
            (
                (self.tr("P&refix"), self.prefix),
                (self.tr("Class"), Label(start.class_id, "heading")),
                (self.tr("&Place (Table G)"), self.place),
                (self.tr("&Cutter and work mark"), self.cutter),
                (self.tr("&Year and volume"), self.year),
            )
        ):
            caption = Label(name, "muted")
            caption.setBuddy(field)
            field.setAccessibleName(name.replace("&", ""))
            fields.addWidget(caption, 0, place)
            fields.addWidget(field, 1, place)
        fields.setHorizontalSpacing(14)
        self.neighbours = RichText(self.tr("Shelf neighbours"))
        self.neighbours.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.body.addLayout(fields)
        self.remark = Label(role="info", wrap=True)
        self.body.addWidget(self.remark)
        self.remark.say(proposal.remark)
        self.body.addWidget(Panel(self.tr("On the shelf"), self.neighbours), 1)
        self._accept = self.add_button("", self.accept, primary=True)
        if supplied := proposal.supplied_parts:
            offer = self.tr("Use the &supplied {0}").format(unmarked(supplied.item_part))
            self.add_button(offer, lambda: self._fill(supplied)).setToolTip(plain_tip(proposal.supplied))
        self.add_close()
        self.place.currentTextChanged.connect(self._update)
        for line in (self.prefix, self.cutter, self.year):
            line.textChanged.connect(self._update)
        self.cutter.setFocus()
        self.fit(860, 520)
        self._update()

    def _fill(self, number: CallNumber) -> None:
        if number.place:
            listed = self.place.findData(number.place)
            self.place.setCurrentText(self.place.itemText(listed) if listed > 0 else number.place)
        self.cutter.setText(number.cutter + number.work_mark)
        self.year.setText(f"{number.year} {number.rest}".strip())
        self.cutter.setFocus()

    @property
    def call_number(self) -> str:
        code = _PLACE.match(self.place.currentText().strip().upper())
        prefix, cutter, year = (line.text().strip() for line in (self.prefix, self.cutter, self.year))
        class_id = self._proposal.call_number.class_id
        return str(CallNumber(class_id, code[0] if code else "", cutter, year=year, prefix=prefix))

    def _update(self) -> None:
        number, scheme, item = self.call_number, self._desk.scheme, self._document.id
        self._accept.setText(self.tr("Accept {0}").format(unmarked(number)))
        self._desk.ask(
            lambda workspace: shelf_neighbours(workspace, scheme, number, item, NEIGHBOURS),
            lambda found: self._show(number, found),
            key=self,
        )

    def _show(self, number: str, found: Neighbours) -> None:
        taken = self.tr("“{0}” has this call number already, so a letter will be added.")
        self.problem.say(taken.format(shortened(found.after[0].name, 100)) if found.taken else "", "warning")
        rows = [_line(book.call_number, book.name) for book in found.before]
        rows.append(_line(number, self._document.name, own=True))
        rows += [_line(book.call_number, book.name) for book in found.after]
        alone = "" if rows[1:] else paragraph(self.tr("No other case is on the shelf yet."), "muted")
        table = f'<table width="100%" cellpadding="4" cellspacing="0">{"".join(rows)}</table>'
        self.neighbours.show_html(table + alone)


def _line(call_number: str, name: str, own: bool = False) -> str:
    shade = f' bgcolor="{theme.colors().accent_soft}"' if own else ""
    number = f'<span class="accent">▸ {escape(call_number)}</span>' if own else f"   {escape(call_number)}"
    cells = f'<td width="32%" style="white-space: pre">{number}</td><td>{escape(shortened(name, 80))}</td>'
    return f"<tr{shade}>{cells}</tr>"
