"""Finishing a call number beside its shelf neighbours."""

import re
from html import escape

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QWidget

from classmark.domain import table_g
from classmark.domain.call_number import CallNumber
from classmark.domain.items import Document
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.review.markup import paragraph
from classmark.ui.widgets import Dialog, Label, Panel, RichText, combo, shortened, unmarked
from classmark.workflows.shelving.call_numbers import Neighbours, Proposal, shelf_neighbours

NEIGHBOURS = 4
_PLACE = re.compile(r"[A-Z]{2}\d+")


class CallNumberDialog(Dialog):
    def __init__(
        self, desk: Desk, parent: QWidget, document: Document, proposal: Proposal, present: str = ""
    ) -> None:
        """`present` is the call number that the document has, whose parts are offered again."""
        super().__init__(
            parent,
            QCoreApplication.translate("CallNumberDialog", "Call number"),
            shortened(document.name, 200),
        )
        self._desk, self._document, self._class = desk, document, proposal.call_number.class_id
        start = _parts(present, self._class) or proposal.call_number
        # The list has the commonest places only, so any other can be typed.
        self.place = combo(
            "", [("", ""), *((f"{code} {name}", code) for code, name in table_g.PLACES.items())]
        )
        self.place.setEditable(True)
        completer, editor = self.place.completer(), self.place.lineEdit()
        assert completer and editor
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        editor.setPlaceholderText(
            self.tr("Type a place") if proposal.takes_place else self.tr("None for this class")
        )
        self.place.setCurrentText(f"{start.place} {table_g.PLACES.get(start.place, '')}".strip())
        self.cutter = QLineEdit(start.cutter + start.work_mark)
        self.year = QLineEdit(start.year)
        fields = QGridLayout()
        fields.setVerticalSpacing(2)
        for place, (name, field) in enumerate(
            (
                (self.tr("Class"), Label(start.class_id, "heading")),
                (self.tr("&Place (Table G)"), self.place),
                (self.tr("&Cutter and work mark"), self.cutter),
                (self.tr("&Year"), self.year),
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
        self.body.addWidget(Panel(self.tr("On the shelf"), self.neighbours), 1)
        self._accept = self.add_button("", self.accept, primary=True)
        self.add_close()
        self.place.currentTextChanged.connect(self._update)
        self.cutter.textChanged.connect(self._update)
        self.year.textChanged.connect(self._update)
        self.cutter.setFocus()
        self.fit(720, 520)
        self._update()

    @property
    def call_number(self) -> str:
        code = _PLACE.match(self.place.currentText().strip().upper())
        cutter, year = self.cutter.text().strip(), self.year.text().strip()
        return str(CallNumber(self._class, code[0] if code else "", cutter, "", year))

    def _update(self) -> None:
        number, scheme, item = self.call_number, self._desk.scheme, self._document.id
        self._accept.setText(self.tr("Accept {0}").format(unmarked(number)))
        self._desk.ask(
            lambda workspace: shelf_neighbours(workspace, scheme, number, item, NEIGHBOURS),
            lambda found: self._show(number, found),
            key=self,
        )

    def _show(self, number: str, found: Neighbours) -> None:
        taken = self.tr("“{0}” has this call number already.")
        self.problem.say(taken.format(shortened(found.after[0].name, 100)) if found.taken else "", "warning")
        rows = [_line(book.call_number, book.name) for book in found.before]
        rows.append(_line(number, self._document.name, own=True))
        rows += [_line(book.call_number, book.name) for book in found.after]
        alone = "" if rows[1:] else paragraph(self.tr("No other case is on the shelf yet."), "muted")
        table = f'<table width="100%" cellpadding="4" cellspacing="0">{"".join(rows)}</table>'
        self.neighbours.show_html(table + alone)


def _parts(call_number: str, class_id: str) -> CallNumber | None:
    if not call_number.startswith(f"{class_id} "):
        return None
    words = call_number.removeprefix(class_id).split()
    place = words.pop(0) if len(words) > 1 and _PLACE.fullmatch(words[0]) else ""
    year = words.pop() if words and words[-1][:4].isdigit() else ""
    return CallNumber(class_id, place, " ".join(words), "", year)


def _line(call_number: str, name: str, own: bool = False) -> str:
    shade = f' bgcolor="{theme.colors().accent_soft}"' if own else ""
    number = f'<span class="accent">▸ {escape(call_number)}</span>' if own else f"   {escape(call_number)}"
    cells = f'<td width="32%" style="white-space: pre">{number}</td><td>{escape(shortened(name, 80))}</td>'
    return f"<tr{shade}>{cells}</tr>"
