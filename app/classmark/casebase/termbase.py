"""Terms together with their occurrences: counting, regrouping and excluding them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from classmark.casebase import items, settings
from classmark.casebase.store import LISTED, CaseBase, Step, listed, unpack
from classmark.domain.items import Occurrence
from classmark.domain.terms import Details, Term

_BODY = "CASE WHEN title != '' AND text != '' THEN title || ' ' || text ELSE title || text END"
_EXCLUDED = "(SELECT id FROM terms WHERE excluded)"
# Begins the key of the setting that holds one pair, so that the pairs of two case-bases merge.
_APART = "apart"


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


def uses(
    base: CaseBase, scheme: str, terms: Iterable[int] | None = None, also: Iterable[int] = ()
) -> list[Use]:
    """The occurrences of some terms or of all, in the order of the texts; `also` names further ones."""
    chosen = f"term IN {LISTED} OR o.id IN {LISTED}"
    where, values = ("1", ()) if terms is None else (chosen, (listed(terms), listed(also)))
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


def ungrouped_stamp(base: CaseBase) -> tuple[float, ...]:
    """Changes when an occurrence joins or leaves the ungrouped ones, or is moved."""
    return tuple(
        base.rows("SELECT count(*), total(id), total(start), total(end) FROM occurrences WHERE term = 0")[0]
    )


def regroup(step: Step, occurrence_ids: Iterable[int], term: int) -> None:
    step.change("occurrences", f"id IN {LISTED}", listed(occurrence_ids), term=term)


def set_excluded(step: Step, terms: Iterable[int], value: bool) -> None:
    step.change("terms", f"id IN {LISTED}", listed(terms), excluded=value)


def stable_ids(base: CaseBase) -> dict[int, str]:
    """For each term, an id that outlasts renaming it and merging case-bases."""
    return dict(base.rows("SELECT id, 'cm-' || lower(hex(substr(uuid, 1, 8))) FROM terms ORDER BY id"))


def concept_ids(base: CaseBase) -> dict[int, str]:
    """Each term's id in files: that which its file gave, unless an earlier term has it, or a stable one."""
    given = dict(base.rows("SELECT min(id), source_id FROM terms WHERE source_id != '' GROUP BY source_id"))
    return stable_ids(base) | given


def by_concept_id(base: CaseBase) -> dict[str, int]:
    """The term that an id means. A stable id holds even once a file has given another."""
    return {concept: item for ids in (stable_ids(base), concept_ids(base)) for item, concept in ids.items()}


def keep_apart(step: Step, ids: Iterable[int]) -> None:
    stable = stable_ids(step.base)
    settings.put(step, " ".join([_APART, *sorted(stable[item] for item in ids)]), "yes")


def kept_apart(base: CaseBase) -> set[frozenset[int]]:
    """The terms that a curator has found to be different concepts."""
    known = by_concept_id(base)
    rows = base.rows("SELECT key FROM settings WHERE key LIKE ?", f"{_APART} %")
    return {frozenset(known.get(concept, 0) for concept in key.split()[1:]) for (key,) in rows}


def versions(base: CaseBase, ids: Iterable[int]) -> defaultdict[int, list[Term]]:
    """All that these terms have been, oldest first."""
    found = defaultdict(list)
    for item, preferred, variants, note, language, details in base.rows(
        "SELECT id, preferred, variants, note, language, details FROM all_terms"
        f" WHERE id IN {LISTED} AND +added NOT IN undone ORDER BY +added",
        listed(ids),
    ):
        found[item].append(
            Term(preferred, unpack(variants), "", note, language, 0, item, Details.unpacked(details))
        )
    return found


def revised(base: CaseBase) -> set[int]:
    """The terms whose details have changed since they came."""
    query = (
        "SELECT id FROM all_terms WHERE +added NOT IN undone GROUP BY id HAVING count(DISTINCT details) > 1"
    )
    return {item for (item,) in base.rows(query)}


def classified(base: CaseBase) -> set[int]:
    """The terms that have a class of their own in any scheme, or a decision against them."""
    query = (
        "SELECT item FROM standings WHERE NOT (waiting AND origin = '') AND item IN (SELECT id FROM terms)"
    )
    return {item for (item,) in base.rows(query)}


def absorb(step: Step, absorbed: Mapping[int, int]) -> None:
    """Removes each term that is a key, and gives its occurrences to the term that is its value."""
    for gone, kept in absorbed.items():
        step.change("occurrences", "term = ?", gone, term=kept)
    step.remove("standings", f"item IN {LISTED}", listed(absorbed))
    step.remove("terms", f"id IN {LISTED}", listed(absorbed))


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
