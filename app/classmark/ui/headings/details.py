"""A heading's scope note, its precedents and its places in MeSH's tree."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Signal

from classmark.domain.cases import Origin
from classmark.domain.headings import Heading
from classmark.ui.widgets import Panel, RichText, shortened
from classmark.workflows.review.heading_options import Descriptor

_ENTRY_TERMS = 8
_PRECEDENTS = 5


class HeadingDetails(Panel):
    # A heading in the tree was clicked.
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.set_title(self.tr("About this heading"))
        self.descriptor: Descriptor | None = None
        self._linked: dict[str, Heading] = {}
        self.text = RichText(self.tr("About this heading"))
        self.body.addWidget(self.text)
        self.text.link_clicked.connect(lambda link: self.picked.emit(self._linked[link]))

    def say(self, text: str) -> None:
        self.descriptor = None
        self.text.show_html(f'<p class="muted">{escape(text)}</p>')

    def show_descriptor(self, descriptor: Descriptor) -> None:
        self.descriptor, self._linked = descriptor, {}
        heading, terms = descriptor.heading, "; ".join(descriptor.entry_terms[:_ENTRY_TERMS])
        note = descriptor.scope_note or self.tr("The installed MeSH has no scope note for it.")
        parts = [
            f'<p><span class="title">{escape(heading.name)}</span>'
            f' <span class="muted">{escape(heading.id)}</span></p>',
            f"<p>{escape(note)}</p>",
            _small(self.tr("Also for: {0}").format(terms)) if terms else "",
            *self._evidence(descriptor),
            _section(self.tr("In the tree")),
            *(
                f"<p>{' › '.join([*self._links(above), f'<b>{escape(heading.name)}</b>'])}"
                f' <span class="small">{escape(number)}</span></p>'
                for number, above in descriptor.places
            ),
        ]
        if descriptor.narrower:
            parts.append(
                f"<p>{escape(self.tr('Narrower:'))} {'; '.join(self._links(descriptor.narrower))}</p>"
            )
        self.text.show_html("".join(parts))

    def _evidence(self, descriptor: Descriptor) -> list[str]:
        grounds = descriptor.grounds
        parts = [_section(self.tr("Evidence"))]
        parts += [f'<p class="reason">{escape(reason)}</p>' for reason in grounds.evidence.reasons]
        for precedent, case in grounds.precedents[:_PRECEDENTS]:
            checked = case.origin in (Origin.IMPORTED, Origin.REVIEWED)
            shares = self.tr("Shares {0}").format(", ".join(precedent.shares[:4])) if precedent.shares else ""
            below = " · ".join(filter(None, ("" if checked else str(case.origin), shares)))
            name = escape(shortened(case.item.name, 160))
            parts.append(f'<p>{name}<br><span class="small">{escape(below)}</span></p>')
        if not grounds.precedents:
            parts.append(_small(self.tr("No similar record has this heading yet.")))
        return parts

    def _links(self, headings: Iterable[Heading]) -> list[str]:
        listed = {f"#{len(self._linked) + place}": heading for place, heading in enumerate(headings)}
        self._linked |= listed
        return [f'<a href="{link}">{escape(heading.name)}</a>' for link, heading in listed.items()]


def _small(text: str) -> str:
    return f'<p class="small">{escape(text)}</p>'


def _section(text: str) -> str:
    return f'<p class="muted" style="margin-top: 10px"><b>{escape(text)}</b></p>'
