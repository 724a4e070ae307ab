"""The right of the review screen: why the highlighted class is suggested."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Document
from classmark.domain.suggestions import Precedent
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.review import markup
from classmark.ui.review.key_button import KeyButton
from classmark.ui.terms.alignment_view import AlignmentView
from classmark.ui.widgets import Panel, Placeholder, RichText, column, row, shortened
from classmark.workflows.review.classes import short_name
from classmark.workflows.review.reviewing import Sheet, Support

_CUES = 8
_SHARES = 5


class PrecedentsPanel(Panel):
    # The position of a precedent that is to be read in full.
    opened = Signal(int)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.text = RichText(self.tr("Precedents"))
        self.alignment = AlignmentView(desk)
        self.alignment.opened.connect(self.opened)
        both = QWidget()
        layout = column(self.text, spacing=4)
        layout.addWidget(self.alignment, 1)
        both.setLayout(layout)
        self._content = Placeholder(both)
        self._read = KeyButton(self.tr("Read"), "P", lambda: desk.trigger("precedent"))
        browse = KeyButton(self.tr("Schedule"), "B", lambda: desk.trigger("schedule"))
        self.header.addLayout(row(self._read, browse, spacing=0))
        self.body.addWidget(self._content)
        self.text.link_clicked.connect(lambda link: self.opened.emit(int(link)))
        self.clear()

    def clear(self) -> None:
        self.set_title(self.tr("Precedents"))
        self._read.setEnabled(False)
        advice = self.tr("Highlight a class to see the earlier cases that speak for it.")
        self._content.say(self.tr("No class is highlighted"), advice, "book")

    def show_support(self, sheet: Sheet, support: Support) -> None:
        item, grounds, name = sheet.review.item, support.grounds, partial(short_name, sheet.scheme)
        self.set_title(self.tr("Precedents for {0}").format(name(support.class_id)))
        self._read.setEnabled(bool(grounds.precedents))
        aligned = not isinstance(item, Document) and bool(grounds.precedents)
        self.text.shrink_to_fit(aligned)
        self.text.show_html(lambda: self._html(support, aligned, name))
        self.alignment.setVisible(aligned)
        if aligned:
            self.alignment.show_precedents(item, [precedent for precedent, _ in grounds.precedents])
        self._content.show_content()

    def _html(self, support: Support, aligned: bool, name: Callable[[str], str]) -> str:
        evidence = support.grounds.evidence
        path = " › ".join(filter(None, (*support.description.path, support.description.wording)))
        parts = [markup.paragraph("" if aligned else path, "small")]
        parts += [markup.paragraph(reason, "reason") for reason in evidence.reasons]
        if evidence.cues:
            cues = markup.chips(text for text, _ in evidence.cues[: _CUES // 2 if aligned else _CUES])
            parts.append(
                f'<p class="chips"><span class="small">{self.tr("Speaks for it")}</span>&nbsp; {cues}</p>'
            )
        if aligned:
            return "".join(parts)
        rows = []
        for place, (precedent, case) in enumerate(support.grounds.precedents):
            # The caption that all of them share is in the title.
            shown = [c for c in case.classes if c != support.class_id or name(c) == c]
            rows.append(self._precedent(place, precedent, case, [shortened(name(c), 24) for c in shown[:3]]))
        if not rows:
            none = self.tr("No earlier case of {0} resembles this item.").format(name(support.class_id))
            return "".join([*parts, markup.paragraph(none, "muted")])
        return "".join(
            [
                *parts,
                '<table width="100%" cellspacing="0" style="border-collapse: collapse">',
                *rows,
                "</table>",
            ]
        )

    def _precedent(self, place: int, precedent: Precedent, case: Case, names: list[str]) -> str:
        item, shades = case.item, theme.colors()
        facts = [item.edition, item.year] if isinstance(item, Document) else []
        origins = {Origin.UNREVIEWED: self.tr("unreviewed"), Origin.REVIEWED: self.tr("reviewed")}
        aside = escape(", ".join(filter(None, [*facts, origins.get(case.origin)])))
        style = f"color: {shades.text}; font-weight: 600"
        name = f'<a href="{place}" style="{style}">{escape(shortened(item.name, 200))}</a>'
        lines = [f'{name}&nbsp; <span class="small">{aside}</span>']
        if case.origin is Origin.REFERENCE and isinstance(item, Document):
            whose = self.tr("reference: {0}").format(item.supplier or self.tr("another library"))
            lines[0] += f" {markup.chips([whose])}"
        if precedent.shares:
            # A notation is not broken over two lines.
            whole = (
                s.replace(" ", "\N{NO-BREAK SPACE}") if len(s) < 16 else s for s in precedent.shares[:_SHARES]
            )
            shares = self.tr("shares {0}").format(" · ".join(whole))
            lines.append(f'<span class="muted">{escape(shares)}</span>')
        cell = f'style="padding: 7px 0; border-top: 1px solid {shades.border}"'
        classes = "<br>".join(map(escape, names))
        width = max(map(theme.metrics(bold=True).horizontalAdvance, names), default=0) + 18
        return (
            f"<tr><td {cell}>{'<br>'.join(lines)}</td>"
            f'<td {cell} align="right" width="{width}">'
            f'<span class="accent" style="white-space: pre">{classes}</span></td></tr>'
        )
