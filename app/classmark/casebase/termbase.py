"""Terms together with their occurrences: counting, regrouping and excluding them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from classmark.casebase import items
from classmark.casebase.store import LISTED, CaseBase, Step, listed
from classmark.domain.items import Occurrence, Term

_BODY = "CASE WHEN title != '' AND text != '' THEN title || ' ' || text ELSE title || text END"
_EXCLUDED = "(SELECT id FROM terms WHERE excluded)"


class Use(NamedTuple):
    """An occurrence without its text."""

    id: int
    term: int
    document: int
    waiting: bool


def excluded(base: CaseBase) -> set[int]:
    """The ids of the entries that are marked "not a term"."""
    return {item for (item,) in base.rows(_EXCLUDED[1:-1])}


def abstracts(base: CaseBase) -> list[int]:
    """The documents to search for terms: those with a text or, where none has one, all."""
    rows = base.rows("SELECT id FROM documents WHERE text != '' ORDER BY id")
    return [item for (item,) in rows or base.rows("SELECT id FROM documents ORDER BY id")]


def occurrences(base: CaseBase, documents: Iterable[int] | None = None) -> list[Occurrence]:
    """Those that are terms, in some documents or in all."""
    where, values = ("1", ()) if documents is None else (f"document IN {LISTED}", (listed(documents),))
    rows = base.rows(f"SELECT id FROM occurrences WHERE {where} AND term NOT IN {_EXCLUDED}", *values)
    return sorted(items.occurrences(base, (item for (item,) in rows)).values(), key=lambda o: o.id)


def spans(base: CaseBase) -> set[tuple[int, int, int]]:
    return set(base.rows("SELECT document, start, end FROM occurrences"))


def uses(base: CaseBase, scheme: str, terms: Iterable[int] | None = None) -> list[Use]:
    """The occurrences of some terms or of all, in the order of the texts. Term 0 has the ungrouped ones."""
    where, values = ("1", ()) if terms is None else (f"term IN {LISTED}", (listed(terms),))
    rows = base.rows(
        "SELECT o.id, term, document, coalesce(waiting, 1) FROM occurrences o"
        f" LEFT JOIN standings s ON s.scheme = ? AND s.item = o.id WHERE {where} ORDER BY +document, start",
        *(scheme, *values),
    )
    return list(map(Use._make, rows))


def ungrouped(base: CaseBase) -> list[tuple[int, str]]:
    """The id and spelling of each occurrence that belongs to no term, oldest first."""
    return base.rows(
        f"SELECT o.id, substr({_BODY}, start + 1, end - start) FROM occurrences o"
        " JOIN documents d ON d.id = o.document WHERE term = 0 ORDER BY o.id"
    )


def regroup(step: Step, occurrence_ids: Iterable[int], term: int) -> None:
    step.change("occurrences", f"id IN {LISTED}", listed(occurrence_ids), term=term)


def set_excluded(step: Step, terms: Iterable[int], value: bool) -> None:
    step.change("terms", f"id IN {LISTED}", listed(terms), excluded=value)


def set_termhood(step: Step, terms: Collection[Term]) -> None:
    """For many terms at once, which `items.update_term` would store one by one."""
    columns = "id, uuid, batch, source_id, preferred, variants, note, language, excluded, details"
    ids, values = listed(term.id for term in terms), {term.id: term.termhood for term in terms}
    rows = step.base.rows(f"SELECT {columns} FROM terms WHERE id IN {LISTED}", ids)
    step.remove("terms", f"id IN {LISTED}", ids)
    step.add("terms", f"{columns}, termhood", ((*row, values[row[0]]) for row in rows))


def forget_standings(step: Step, schemes: Iterable[str], ids: Collection[int]) -> None:
    for scheme in schemes:
        step.remove("standings", f"scheme = ? AND item IN {LISTED}", scheme, listed(ids))


def remove_terms(step: Step, ids: Collection[int]) -> None:
    step.remove("terms", f"id IN {LISTED}", listed(ids))
