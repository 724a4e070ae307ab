"""One case: what it is, where it stands, and its history."""

from collections.abc import Sequence
from datetime import datetime
from html import escape

from PySide6.QtCore import QCoreApplication

from classmark.domain.cases import Origin, Standing
from classmark.domain.items import Document, Item, Occurrence
from classmark.ui.desk import Desk
from classmark.ui.review import markup
from classmark.ui.review.markup import paragraph
from classmark.ui.widgets import Panel, Placeholder, RichText, percent
from classmark.workflows.library.browsing import CaseRow, Event, case_history
from classmark.workflows.workspace import Workspace

_TEXT_SHOWN = 500


def origin_name(standing: Standing) -> str:
    match standing.origin:
        case Origin.IMPORTED:
            return QCoreApplication.translate("origins", "imported")
        case Origin.REVIEWED:
            return QCoreApplication.translate("origins", "reviewed")
        case Origin.UNREVIEWED:
            return QCoreApplication.translate("origins", "unreviewed")
    if standing.waiting:
        return QCoreApplication.translate("origins", "waiting")
    return QCoreApplication.translate("origins", "set aside")


def _described(item: Item) -> str:
    if isinstance(item, Occurrence):
        return f"<p>{markup.in_context(item)}</p>{paragraph(item.document.name, 'small')}"
    if not isinstance(item, Document):
        return paragraph("; ".join(item.variants), "muted") + paragraph(item.note)
    text = item.text[:_TEXT_SHOWN] + ("…" if item.text[_TEXT_SHOWN:] else "")
    return (
        paragraph(markup.byline(item), "muted")
        + (f"<p>{markup.chips(markup.notations(item))}</p>" if item.notations else "")
        + paragraph("; ".join(markup.subjects(item)))
        + paragraph(text)
    )


class CasePanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.text = RichText(self.tr("The case and its history"))
        self._shown = Placeholder(self.text)
        self.body.addWidget(self._shown, 1)
        self._case: CaseRow | None = None
        self.show_case(None)

    def show_case(self, case: CaseRow | None) -> None:
        self._case, name = case, self._desk.scheme
        self.set_title(self.tr("Case {0}").format(case.item.public_id) if case else self.tr("Case"))
        if case is None:
            self._shown.say(
                self.tr("No case is selected"), self.tr("Its record and history appear here."), "book"
            )
            return

        def read(workspace: Workspace) -> tuple[list[str], list[Event]]:
            scheme = workspace.scheme(name)
            captions = [scheme.caption(class_id) for class_id in case.standing.classes]
            return captions, case_history(workspace, name, case.item.id)

        self._desk.ask(read, lambda found: self._show(case, *found), key=self)

    def _show(self, case: CaseRow, captions: Sequence[str], events: Sequence[Event]) -> None:
        if case is not self._case:
            return
        classes = "".join(
            f'<p><span class="accent">{escape(class_id)}</span>&nbsp; {escape(caption)}</p>'
            for class_id, caption in zip(case.standing.classes, captions, strict=True)
        )
        history = escape(self.tr("History, the latest first"))
        self.text.show_html(
            f"<p><b>{escape(case.item.name)}</b></p>"
            + paragraph(case.standing.call_number, "accent")
            + classes
            + _described(case.item)
            + f'<p class="muted" style="margin-top: 14px"><b>{history}</b></p>'
            + "".join(map(self._event, reversed(events)))
        )
        self._shown.show_content()

    def _event(self, event: Event) -> str:
        when = datetime.fromisoformat(event.time).astimezone().strftime("%Y-%m-%d %H:%M")
        details = [f"{when}  ·  {event.curator}"]
        if event.suggested:
            details.append(self.tr("Suggested: {0}").format(", ".join(event.suggested)))
        if event.confidence is not None:
            details.append(self.tr("Confidence in the chosen class: {0}").format(percent(event.confidence)))
        what = ": ".join(filter(None, [event.what, ", ".join(event.classes)]))
        lines = "<br>".join(escape(line) for line in [*details, event.note] if line)
        return f'<p>{escape(what)}<br><span class="small">{lines}</span></p>'
