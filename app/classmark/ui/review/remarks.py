"""What the review screen says about an item's standing, and when it has no item to show."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication

from classmark.domain.cases import Action, Origin
from classmark.domain.scheme import Kind
from classmark.ui.desk import Desk
from classmark.ui.review.queue_panel import QueuePanel
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import shortened
from classmark.workflows.review.reviewing import Sheet
from classmark.workflows.shelving.policy import is_shelved


def remark_on(sheet: Sheet, worklist: Worklist | None) -> str:
    standing, decisions = sheet.review.standing, sheet.review.decisions
    now, proposed = ", ".join(standing.classes), ", ".join(standing.proposed)
    settled = standing.origin is Origin.REVIEWED and decisions and not standing.waiting
    parts = []
    if worklist and standing.item in worklist.remarks:
        parts.append(worklist.remarks[standing.item])
    elif now and proposed:
        text = QCoreApplication.translate(
            "remarks", "This is classed {0}, but a file or a colleague gave it {1}."
        )
        parts.append(text.format(now, proposed))
    elif settled:
        text = QCoreApplication.translate("remarks", "Classed {0} by {1}. Accept another class to change it.")
        parts.append(text.format(standing.call_number or now, decisions[-1].curator))
    elif standing.origin is Origin.UNREVIEWED:
        parts.append(QCoreApplication.translate("remarks", "Classed {0}, but not yet reviewed.").format(now))
    elif not standing.waiting and not now:
        parts.append(QCoreApplication.translate("remarks", "Set aside. Accept a class to make it a case."))
    if rejected := [
        c for d in decisions if d.action is Action.REJECT for c in d.classes if c not in standing.classes
    ]:
        parts.append(QCoreApplication.translate("remarks", "Rejected: {0}.").format(", ".join(rejected)))
    if notes := [decision.note for decision in decisions if decision.note]:
        parts.append(QCoreApplication.translate("remarks", "Note: “{0}”").format(shortened(notes[-1], 200)))
    return " ".join(parts)


def explain_empty(desk: Desk, queue: QueuePanel) -> tuple[str, str, str, tuple[str, Callable[[], object]]]:
    """A title, a text, an icon, and the likeliest next step."""
    if queue.worklist:
        return (
            QCoreApplication.translate("remarks", "This list is done"),
            QCoreApplication.translate("remarks", "Each decision is saved, and can be undone."),
            "done",
            (QCoreApplication.translate("remarks", "Back to the queue"), queue.show_queue),
        )
    if queue.filters.narrows:
        return (
            QCoreApplication.translate("remarks", "No more items pass the filter"),
            queue.filters.describe(),
            "filter",
            (QCoreApplication.translate("remarks", "Show the whole queue"), queue.filters.clear),
        )
    if queue.model.keys and queue.model.scheme and is_shelved(queue.model.scheme):
        return (
            QCoreApplication.translate("remarks", "The queue is done"),
            QCoreApplication.translate(
                "remarks",
                "Each decision is saved. L prints the labels, Ctrl+C copies the last call number, "
                "Ctrl+D adds another book, and Ctrl+E exports.",
            ),
            "done",
            (QCoreApplication.translate("remarks", "Spine labels…"), lambda: desk.trigger("labels")),
        )
    if queue.model.keys:
        return (
            QCoreApplication.translate("remarks", "The queue is done"),
            QCoreApplication.translate(
                "remarks", "Each decision is saved. Export them to where they are needed."
            ),
            "done",
            (QCoreApplication.translate("remarks", "Export…"), lambda: desk.trigger("export")),
        )
    if desk.overview and desk.overview.revision == 0:
        return (
            QCoreApplication.translate("remarks", "Start with one book, or with a file"),
            QCoreApplication.translate(
                "remarks",
                "Add a book, or drop your catalogue, abstracts or term list on this window. Items with a "
                "class become the precedents, and the others wait here for your decision.",
            ),
            "plus",
            (QCoreApplication.translate("remarks", "Add a book…"), lambda: desk.trigger("add_book")),
        )
    if desk.kind is Kind.TERMS:
        title = QCoreApplication.translate("remarks", "No term waits")
        text = QCoreApplication.translate(
            "remarks", "Import a term list, or find terms in your abstracts on the Terms page."
        )
    else:
        title = QCoreApplication.translate("remarks", "No record waits")
        text = QCoreApplication.translate(
            "remarks", "Add a book with Ctrl+D, or drop a file of records or abstracts on this window."
        )
    return (
        title,
        text,
        "import",
        (QCoreApplication.translate("remarks", "Import…"), lambda: desk.trigger("import")),
    )
