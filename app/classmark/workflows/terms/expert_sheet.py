"""The sheet that goes to a subject expert, and the changes that come back in it.

Each row carries its cells as they were sent. So the expert's changes can be told from the curator's
own since then, and the sheet may be sorted, cut or split among several experts.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from classmark.casebase import items, termbase
from classmark.domain.cases import Action, Decision
from classmark.domain.designations import context_of, with_context
from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Skipped
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.terms import Term
from classmark.formats import term_table
from classmark.formats.csv_file import write_csv
from classmark.formats.registry import read_table
from classmark.formats.source import tidy
from classmark.formats.term_columns import Column, cells_of, changed, column_named, in_order, joined
from classmark.formats.term_table import AS_SENT, CLASS, ID
from classmark.formats.values import listed
from classmark.formats.xlsx import write_xlsx
from classmark.terms.designations import whole
from classmark.terms.variants import entry_key
from classmark.workflows.terms import editing
from classmark.workflows.terms.contexts import Place, proposed_contexts
from classmark.workflows.terms.entries import Entry, Status, load_entries
from classmark.workflows.workspace import Workspace

VERDICT, COMMENT = "verdict", "expert's comment"
NEW_ENTRY = "new entry"
_NOT_A_TERM = {"not a term", "no term", "reject", "rejected", "delete", "remove"}
_FIRST: tuple[Column | str, ...] = (
    *(Column("term"), Column("variants"), Column("deprecated"), CLASS, Column("definition")),
    *(Column("definition source"), Column("context"), Column("context source")),
    *(Column("own", VERDICT), Column("own", COMMENT)),
)
# The curator's business, or ids that mean nothing to an expert.
_WITHHELD = ("language", "curator", "date", "broader", "related", "links", "types", "parts of speech")
_CONTEXT = (Column("context"), Column("context source"))

Cells = dict[Column | str, str]


@dataclass(frozen=True, slots=True)
class Change:
    """One cell that the expert changed, or a row that they added."""

    # 0 for a new entry.
    item: int
    name: str
    header: str
    sent: str
    new: str
    # What is applied: a context goes with its source.
    cells: Cells
    # What the entry has there now, if the curator has changed it as well.
    clash: str | None = None


@dataclass(slots=True)
class Returned:
    file: str
    changes: list[Change] = field(default_factory=list)
    # What cannot be applied, as sentences.
    remarks: list[str] = field(default_factory=list)


def _class_cell(scheme: Scheme, entry: Entry) -> str:
    """By their captions, where those tell the classes apart."""
    classes = entry.standing.classes or next((classes for classes, _ in entry.senses.most_common(1)), ())
    return joined(label if (label := scheme.label(c)) and scheme.resolve(label) == c else c for c in classes)


def _cells(scheme: Scheme, entry: Entry, term: Term) -> Cells:
    cells: Cells = {column: text for column, text in cells_of(term).items() if column.kind not in _WITHHELD}
    return {**cells, CLASS: _class_cell(scheme, entry)}


def write_sheet(
    workspace: Workspace, scheme: str | None, path: Path, ids: Sequence[int] | None = None
) -> int:
    """These entries or, without ids, all that have a class. Gives how many."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise ClassmarkError("An expert's sheet is an .xlsx or a .csv file.")
    output, base, target = workspace.output(path), workspace.base, workspace.scheme(scheme, Kind.TERMS)
    entries = [e for e in load_entries(base, target.name, ids).values() if e.senses or ids is not None]
    if not (entries := [entry for entry in entries if entry.status is not Status.EXCLUDED]):
        raise ClassmarkError("No term has a class yet, so there is nothing to send.")
    entries = editing.as_terms(workspace, entries)
    with workspace.reading():
        concepts = termbase.concept_ids(base)
        bare = {entry.term.id for entry in entries if not context_of(entry.term)}
        places = defaultdict(list)
        for o in items.occurrences(
            base, (u.id for e in entries if e.term.id in bare for u in e.uses)
        ).values():
            places[o.term].append(Place(o.document.id, o.start, o.end))
        contexts = proposed_contexts(lambda wanted: items.documents(base, wanted).values(), places)
    rows: list[Cells] = []
    for entry in sorted(entries, key=lambda entry: entry.term.preferred.casefold()):
        term = whole(entry.term)
        term = with_context(term, contexts[term.id]) if term.id in contexts else term
        rows.append({ID: concepts[term.id], **_cells(target, entry, term)})
    further = dict.fromkeys(c for row in rows for c in row if isinstance(c, Column) and c not in _FIRST)
    columns: list[Column | str] = [ID, *_FIRST, *in_order(further)]
    headers = term_table.headers_of(columns)
    body = [[row.get(column, "") for column in columns] for row in rows]
    sent = [
        json.dumps({h: c for h, c in zip(headers, row, strict=True) if c}, ensure_ascii=False) for row in body
    ]
    last, pieces = term_table.spread(AS_SENT, sent)
    write = write_xlsx if path.suffix.lower() == ".xlsx" else write_csv
    write(output, [*headers, *last], ([*row, *own] for row, own in zip(body, pieces, strict=True)))
    return len(rows)


def read_sheet(workspace: Workspace, scheme: str | None, path: Path) -> Returned:
    """What the expert changed. Nothing is stored."""
    table, target = read_table(path), workspace.scheme(scheme, Kind.TERMS)
    if ID not in table.headers or AS_SENT not in table.headers:
        raise ClassmarkError(
            f"{path.name} is no expert's sheet: it lacks the column “{ID}” or “{AS_SENT}”. Any other table of"
            " terms can be imported."
        )
    with workspace.reading():
        entries, known = load_entries(workspace.base, target.name), termbase.by_concept_id(workspace.base)
    names = {entry_key(form) for entry in entries.values() for form in entry.term.forms}
    returned, seen = Returned(path.name), set()
    for row in table.rows:
        if isinstance(row, Skipped):
            returned.remarks.append(f"Row {row.position}: {row.reason}")
            continue
        padded = [*row[1], *[""] * (len(table.headers) - len(row[1]))]
        cells = {
            h: c.strip() for h, c in zip(table.headers, padded, strict=True) if not h.startswith(AS_SENT)
        }
        try:
            if not (concept := cells.pop(ID)):
                found = list(_added(cells, names))
            elif concept in seen:
                raise ClassmarkError(f"{concept} comes twice. For a new term, leave the id empty.")
            elif (entry := entries.get(known.get(concept, 0))) is None:
                raise ClassmarkError(f"{concept} is not in this case-base.")
            else:
                seen.add(concept)
                sent = _as_sent(term_table.gathered(AS_SENT, table.headers, padded), concept)
                found = list(_changed(target, entry, sent, cells))
        except ClassmarkError as error:
            returned.remarks.append(f"Row {row[0]}: {error}")
            continue
        for change in found:
            if problem := _problem(target, change):
                returned.remarks.append(f"Row {row[0]}: {problem}")
            if not problem or (not change.item and change.cells.pop(CLASS, "")):
                returned.changes.append(change)
    return returned


def _column(header: str) -> Column | str:
    return CLASS if header == CLASS else column_named(header)


def _as_sent(packed: str, concept: str) -> dict[str, str]:
    try:
        sent = {str(header): str(cell) for header, cell in json.loads(packed).items()}
    except (ValueError, AttributeError, RecursionError):
        sent = {}
    if sent.get(ID) != concept:
        raise ClassmarkError(f"Its cell “{AS_SENT}” is damaged or another row's, so its changes are unknown.")
    return sent


def _added(cells: dict[str, str], names: set[str]) -> Iterator[Change]:
    given = {_column(header): cell for header, cell in cells.items() if cell}
    if not (name := tidy(given.get(Column("term"), ""))):
        raise ClassmarkError("It has neither an id nor a preferred term.")
    if entry_key(name) in names:
        raise ClassmarkError(f"“{name}” has no id, but is in the termbase already.")
    names.add(entry_key(name))
    yield Change(0, name, NEW_ENTRY, "", "; ".join(map(tidy, given.values())), given)


def _changed(scheme: Scheme, entry: Entry, sent: dict[str, str], cells: dict[str, str]) -> Iterator[Change]:
    term, returned = entry.term, {_column(header): cell for header, cell in cells.items()}
    now = _cells(scheme, entry, whole(term))

    def same(column: Column | str, one: str, other: str) -> bool:
        if column == CLASS:
            return {scheme.resolve(v) or v for v in listed(one)} == {
                scheme.resolve(v) or v for v in listed(other)
            }
        if isinstance(column, Column) and column.kind in ("variants", "deprecated"):
            return set(listed(one)) == set(listed(other))
        return tidy(one) == tidy(other)

    for header, cell in cells.items():
        column, before = _column(header), sent.get(header, "")
        # A context that was only proposed is not the entry's, and has not been taken from it.
        present = before if column in _CONTEXT and not context_of(term) else now.get(column, "")
        if same(column, cell, before) or same(column, cell, present):
            continue
        if _rejects(column, cell) and entry.status is Status.EXCLUDED:
            continue
        applied: Cells = {
            c: returned[c] for c in _CONTEXT if c in returned and column in _CONTEXT and not context_of(term)
        }
        clash = None if same(column, present, before) else present
        yield Change(term.id, term.preferred, header, before, cell, applied | {column: cell}, clash)


def _rejects(column: Column | str, cell: str) -> bool:
    return column == Column("own", VERDICT) and cell.casefold().rstrip(".") in _NOT_A_TERM


def _problem(scheme: Scheme, change: Change) -> str:
    if change.cells.get(Column("term")) == "" or change.cells.get(CLASS) == "":
        return f"“{change.name}” needs a {change.header}. To reject it, write “not a term” as the verdict."
    for value in listed(change.cells.get(CLASS, "")):
        if scheme.resolve(value) not in scheme.classes:
            return f"“{value}” is no class of the scheme {scheme.name}, so “{change.name}” does not get it."
    return ""


def apply_changes(workspace: Workspace, scheme: str | None, file: str, changes: Sequence[Change]) -> None:
    """As one step."""
    target = workspace.scheme(scheme, Kind.TERMS)
    by_entry: defaultdict[int | str, Cells] = defaultdict(dict)
    for change in changes:
        by_entry[change.item or change.name] |= change.cells
    with workspace.step(f"Apply the expert's changes in {file}"):
        for which, cells in by_entry.items():
            own = {column: cell for column, cell in cells.items() if isinstance(column, Column)}
            if isinstance(which, str):
                item = editing.add_term(workspace, changed(Term(which), own))
            elif term := items.terms(workspace.base, [item := which]).get(which):
                editing.edit_term(workspace, target.name, term, changed(whole(term), own) if own else term)
            else:
                raise ClassmarkError("An entry has gone since the sheet was read; read it again.")
            if any(_rejects(column, cell) for column, cell in own.items()):
                editing.mark_not_a_term(workspace, target.name, [item])
            elif classes := tuple(listed(cells.get(CLASS, ""))):
                resolved = tuple(target.resolve(value) or value for value in classes)
                decision = Decision(item, Action.ACCEPT, resolved, note=f"from the expert's sheet {file}")
                editing.accept_whole_term(workspace, target.name, decision)
