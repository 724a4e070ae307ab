"""The shelf list, and the list of old and new numbers that ends a reclassing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path

from classmark.casebase import exports, items
from classmark.casebase.store import CaseBase
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.notations import ddc
from classmark.domain.notations.shelving import lettered_key
from classmark.domain.pages import Page, list_pages
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind, Scheme
from classmark.formats.csv_file import write_csv
from classmark.formats.pdf_pages import write_pdf
from classmark.formats.xlsx import write_xlsx
from classmark.workflows.shelving.records import shelved_at
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.shelves import shelf_of

_CHUNK = 2000


class Listing(StrEnum):
    SHELF = "shelf"
    # The books whose number has changed: in the order in which they are put back, or taken down.
    BY_NEW = "new"
    BY_OLD = "old"


@dataclass(frozen=True, slots=True)
class ShelfList:
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]

    def pages(self, paper: str) -> list[Page]:
        shares = [{"title": 2, "author": 1}.get(name, 0) for name in self.header]
        return list_pages(self.title, self.header, self.rows, shares, paper)


def shelf_scheme(workspace: Workspace, name: str | None) -> Scheme:
    scheme = workspace.scheme(name, Kind.DOCUMENTS)
    if scheme.kind is Kind.TERMS:
        raise ClassmarkError(f"The scheme {scheme.name} classifies terms, which stand on no shelf.")
    return scheme


def begins_with(call_number: str, beginning: str) -> bool:
    """With or without its prefix. `W` is not the beginning of `WG 200`, nor `WG 2` of `WG 200`."""
    if not (wanted := "".join(beginning.split())):
        return True
    end = r"(?![A-Z])" if wanted.isalpha() else r"(?!\d)" if wanted[-1].isdigit() else ""
    spelling = r"\s*".join(map(re.escape, wanted))
    return re.match(rf"(?:[^\d]+ )?{spelling}{end}", call_number, re.IGNORECASE) is not None


def _books(base: CaseBase, ids: list[int], progress: Progress) -> Iterator[dict[int, Document]]:
    for start in range(0, len(ids), _CHUNK):
        progress("Listing", start, len(ids))
        yield items.documents(base, ids[start : start + _CHUNK])


def _old_key(call_number: str) -> tuple[bool, str]:
    return (
        (False, ddc.shelf_key(call_number)) if ddc.parse(call_number) else (True, lettered_key(call_number))
    )


def shelf_list(
    workspace: Workspace,
    scheme: str | None,
    listing: Listing = Listing.SHELF,
    beginning: str = "",
    progress: Progress = silent,
) -> ShelfList:
    base, target = workspace.base, shelf_scheme(workspace, scheme)
    shelf = shelf_of(workspace, target)
    numbers = {item: shelf.call_numbers.get(item, classes[0]) for item, classes in shelf.classes.items()}
    if listing is Listing.SHELF:
        ids = [item for item, number in numbers.items() if begins_with(number, beginning)]
        rows = [
            (numbers[item], book.name, "".join(book.authors[:1]), book.year, book.public_id)
            for books in _books(base, ids, progress)
            for item, book in books.items()
        ]
        rows.sort(key=lambda row: (shelf.key(row[0]), row[1]))
        title = f"Shelf list of {workspace.path.stem}, {date.today()}"
        return ShelfList(title, ("call number", "title", "author", "year", "id"), rows)
    ids = [item for item in exports.accepted(base, target.name) if item in numbers]
    imported, columns = exports.as_imported(base, target.name), exports.source_columns(base)
    class_columns = {
        header for roles in columns.values() for header, role in roles.items() if role == "class"
    }
    changes = []
    for books in _books(base, ids, progress):
        originals = items.all_originals(base, books)
        for item, book in books.items():
            classes, old = imported.get(item, ((), ""))
            old = old or "".join(classes[:1]) or shelved_at(book, originals.get(item, []), class_columns)
            wanted = begins_with(old if listing is Listing.BY_OLD else numbers[item], beginning)
            if old and wanted and shelf.key(old) != shelf.key(numbers[item]):
                changes.append((old, numbers[item], book.name, book.public_id))
    changes.sort(key=lambda row: _old_key(row[0]) if listing is Listing.BY_OLD else (True, shelf.key(row[1])))
    title = f"Old and new numbers in {workspace.path.stem}, {date.today()}"
    return ShelfList(title, ("old number", "new number", "title", "id"), changes)


def write_shelf_list(workspace: Workspace, listed: ShelfList, path: Path, paper: str = "a4") -> None:
    output, suffix = workspace.output(path), path.suffix.lower()
    if not listed.rows:
        raise ClassmarkError("There is no book to list.")
    if suffix == ".pdf":
        write_pdf(output, listed.pages(paper))
    elif suffix == ".xlsx":
        write_xlsx(output, listed.header, listed.rows)
    elif suffix in (".csv", ".tsv"):
        write_csv(output, listed.header, listed.rows)
    else:
        raise ClassmarkError("A shelf list is written as .pdf, .xlsx or .csv.")
