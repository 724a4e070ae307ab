"""The term under review: its sentence, its variants and senses, and some of its other occurrences."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from classmark.domain.items import Occurrence, Term
from classmark.terms.corpus import sentence_of
from classmark.ui.desk import Desk
from classmark.ui.review import markup
from classmark.ui.terms.wording import record_text, senses_text, usage_text
from classmark.ui.widgets import RichText, shortened

if TYPE_CHECKING:
    from classmark.workflows.terms.reading import Line
    from classmark.workflows.workspace import Workspace

_OTHERS = 5
_SIDE = 42


class TermView(RichText):
    def __init__(self, desk: Desk) -> None:
        super().__init__("")
        self.setAccessibleName(self.tr("The term under review"))
        self._desk = desk

    def show_item(self, item: Occurrence | Term) -> None:
        scheme, opening = self._desk.scheme, markup.paragraph(item.name, "title")
        if isinstance(item, Occurrence):
            (start, end), body = sentence_of(item), item.document.body
            opening += f"<p>{_marked(body[start : item.start], item.name, body[item.end : end])}</p>"
            source = f"{item.document.source_id}  {item.document.title}".strip()
            page = self.tr(", p. {0}").format(number) if (number := item.document.page_at(item.start)) else ""
            opening += markup.paragraph(shortened(source, 140) + page, "small")
        self.show_html(opening)
        label = self.tr("Other forms:")

        def work(workspace: Workspace) -> str:
            from classmark.workflows.terms.reading import term_in_use

            entry, lines = term_in_use(workspace, scheme, item.id, _OTHERS + 1)
            if entry is None:
                return ""
            facts = (usage_text(entry), senses_text(entry, workspace.scheme(scheme)))
            html = markup.paragraph("  ·  ".join(filter(None, facts)), "muted")
            if forms := [name for name in (entry.term.preferred, *entry.term.variants) if name != item.name]:
                html += f'<p><span class="muted">{label}</span> {markup.chips(forms[:8])}</p>'
            html += markup.paragraph(record_text(entry.term))
            return html + "".join(_excerpt(line) for line in lines if line.occurrence.id != item.id)

        self._desk.ask(work, lambda more: self.show_html(opening + more), key=self)


def _excerpt(line: Line) -> str:
    before = line.before if len(line.before) < _SIDE else "…" + line.before[-_SIDE:].partition(" ")[2]
    return f'<p class="small">{_marked(before, line.occurrence.name, shortened(line.after, _SIDE))}</p>'


def _marked(before: str, name: str, after: str) -> str:
    return f'{escape(before)}<b class="mark">{escape(name)}</b>{escape(after)}'
