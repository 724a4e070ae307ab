"""Which spine labels are due, and the record of those that were printed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from classmark.casebase import exports, files, standings
from classmark.casebase.store import CaseBase
from classmark.domain.call_number import CallNumber, parts_of
from classmark.domain.errors import ClassmarkError
from classmark.domain.labels import Stock, label_pages
from classmark.domain.scheme import Scheme
from classmark.formats.marc.write_back import WriteBack
from classmark.formats.pdf_pages import write_pdf
from classmark.workflows.shelving.records import marc_of, own_field
from classmark.workflows.shelving.shelf_list import begins_with, shelf_scheme
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.shelves import shelf_of

_TARGET = "labels"


class Scope(StrEnum):
    # Accepted since the last labels: by this curator, or by anyone.
    MINE = "mine"
    NEW = "new"
    # The book that this curator accepted last, printed or not.
    LAST = "last"
    ALL = "all"


@dataclass(frozen=True, slots=True)
class SpineLabel:
    item: int
    # The book's call number, and what this one of its volumes or copies shows.
    of_book: str
    number: CallNumber


def labels_due(
    workspace: Workspace, scheme: str | None, scope: Scope, beginning: str = ""
) -> list[SpineLabel]:
    """In the order of acceptance, which is that of the pile; the whole shelf in shelf order."""
    base, target = workspace.base, shelf_scheme(workspace, scheme)
    if scope is Scope.ALL:
        shelf = shelf_of(workspace, target)
        books = [
            (i, classes[0], shelf.call_numbers.get(i, classes[0])) for i, classes in shelf.classes.items()
        ]
        books.sort(key=lambda book: shelf.key(book[2]))
    else:
        with workspace.reading():
            ids = exports.accepted(base, target.name, "" if scope is Scope.NEW else workspace.curator)
            ids = ids[-1:] if scope is Scope.LAST else ids
            found = standings.load(base, target.name, ids)
        cases = [found[item] for item in ids if item in found and found[item].origin]
        books = [(case.item, case.classes[0], case.call_number or case.classes[0]) for case in cases]
    labels = [
        SpineLabel(item, str(number), number)
        for item, class_id, text in books
        if begins_with(text, beginning)
        for number in [parts_of(text, class_id) or CallNumber("", rest=text)]
    ]
    if scope not in (Scope.MINE, Scope.NEW):
        return _for_each_copy(base, target, labels)
    # A book has the label that was last printed for it, or else the one that it was imported with.
    on_spine = {
        item: str(parts_of(text, classes[0]) or classes[0])
        for item, (classes, text) in exports.as_imported(base, target.name).items()
    } | exports.sent(base, target.name, _TARGET)
    return _for_each_copy(
        base, target, [label for label in labels if on_spine.get(label.item) != label.of_book]
    )


def _for_each_copy(base: CaseBase, scheme: Scheme, labels: list[SpineLabel]) -> list[SpineLabel]:
    """Where the catalogue has an item for each volume and copy, each needs its label."""
    field = own_field(base, scheme) if labels else "0"
    if field.startswith("0"):
        return labels
    write_back, each = WriteBack(scheme, field), []
    for label in labels:
        record = marc_of(base, label.item)
        numbers = write_back.on_spines(record, label.number) if record else [label.number]
        each += [replace(label, number=number) for number in numbers]
    return each


def mark_printed(workspace: Workspace, scheme: str | None, labels: Sequence[SpineLabel]) -> None:
    printed = {label.item: label.of_book for label in labels}
    exports.mark_sent(workspace.base, shelf_scheme(workspace, scheme).name, _TARGET, printed)


def write_labels(
    workspace: Workspace,
    scheme: str | None,
    labels: Sequence[SpineLabel],
    path: Path,
    stock: Stock,
    start: int = 1,
    shift: tuple[float, float] = (0, 0),
) -> None:
    if not labels:
        raise ClassmarkError("No label is due: nothing has been accepted since the last ones.")
    output = workspace.output(path)
    if path.suffix.lower() != ".pdf":
        raise ClassmarkError("Labels are written as PDF; the file's name must end in .pdf.")
    write_pdf(output, label_pages([label.number for label in labels], stock, start, shift))
    with workspace.base.transaction(write=True):
        mark_printed(workspace, scheme, labels)
        files.remember(workspace.base, path, _TARGET)
