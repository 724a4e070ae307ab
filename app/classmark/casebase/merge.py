"""Copying another case-base's items, so that each is in this one exactly once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from classmark.casebase import items, settings, termbase
from classmark.casebase.layout import IN_FORCE
from classmark.casebase.store import LISTED, CaseBase, Step, listed
from classmark.casebase.term_merge import join_entries, regroup_as_they_did
from classmark.domain.cases import Action
from classmark.domain.identity import contradiction, with_their_edits
from classmark.domain.items import Document
from classmark.domain.updating import plainly_different
from classmark.domain.vocabularies import is_global

_CHUNK = 5000


def _copy(
    step: Step, other: CaseBase, table: str, key: str, ids: Collection[Any], **renumbered: Mapping[int, int]
) -> None:
    """Copy the rows whose key is listed, uuid and all, putting our ids for theirs in the named columns."""
    names = other.columns(table)
    wanted = list(ids)
    for start in range(0, len(wanted), _CHUNK):
        query = f"SELECT {', '.join(names)} FROM all_{table} WHERE {key} IN {LISTED} AND {IN_FORCE}"
        rows = [list(row) for row in other.rows(query, listed(wanted[start : start + _CHUNK]))]
        for column, name in enumerate(names):
            for row in rows if name == "batch" or name in renumbered else ():
                row[column] = step.id if name == "batch" else renumbered[name].get(row[column], 0)
        step.add(table, ", ".join(names), rows)


class Matching:
    """Our id for each of their items."""

    def __init__(self, step: Step, other: CaseBase) -> None:
        self._step, self._other = step, other
        self.ids: dict[int, int] = {}
        # Their items that we had from a common ancestor or an earlier merge, and those that are new to us.
        self.inherited: set[int] = set()
        self.new: set[int] = set()

    def _match(
        self, table: str, key: str, translate: Callable[[Any], Any], fits: Callable[[int, int], bool]
    ) -> list[int]:
        """By uuid, and else by the key. Returns their items that we lack, which have now got ids."""
        query = f"SELECT id, uuid, {key} FROM {table} ORDER BY id"
        ours, theirs = self._step.base.rows(query), self._other.rows(query)
        by_uuid = {row[1]: row[0] for row in ours}
        same = {row[0]: by_uuid[row[1]] for row in theirs if row[1] in by_uuid}
        self.ids |= same
        self.inherited |= same.keys()
        # What we have removed, such as a term that was merged into another, does not come back.
        removed = f"SELECT uuid FROM all_{table} WHERE removed IS NOT NULL AND +removed NOT IN undone"
        gone = {uuid for (uuid,) in self._step.base.rows(removed)}
        taken, free, new = set(same.values()), defaultdict(list), []
        for item, _, *values in ours:
            if item not in taken:
                free[tuple(values)].append(item)
        for item, uuid, *values in theirs:
            if item in same or uuid in gone:
                continue
            candidates = free.get(tuple(translate(values)), [])
            if match := next((candidate for candidate in candidates if fits(candidate, item)), 0):
                candidates.remove(match)
            else:
                new.append(item)
            self.ids[item] = match or self._step.new_id()
        self.new.update(new)
        return new

    def documents(self) -> int:
        """Matched by identifier or, lacking one, by content. Returns how many of ours were updated."""
        step, other = self._step, self._other
        ours, theirs = items.documents(step.base), items.documents(other)
        our_first = ours | items.as_imported(step.base, ours)
        their_first = theirs | items.as_imported(other, theirs)

        def fits(our: int, their: int) -> bool:
            return replace(theirs[their], id=our) == ours[our] or not (
                contradiction(ours[our], theirs[their]) and contradiction(our_first[our], their_first[their])
            )

        new = self._match("documents", "coalesce(nullif(source_id, ''), digest)", list, fits)
        _copy(step, other, "documents", "id", new, id=self.ids)
        changed = set()
        for their in theirs.keys() & self.ids.keys() - self.new:
            old = ours[self.ids[their]]
            if replace(theirs[their], id=old.id) != old and (both := self._joined(old, theirs[their])) != old:
                items.update_document(step, both)
                changed.add(old.id)
        self._originals({their: self.ids[their] for their in theirs if their in self.ids})
        return len(changed)

    def _joined(self, ours: Document, theirs: Document) -> Document:
        """With the colleague's edits since both had the same; if they never had, with what ours lacks."""
        had = items.versions(self._step.base, ours.id)
        their_versions = [replace(version, id=ours.id) for version in items.versions(self._other, theirs.id)]
        common = [at for at, version in enumerate(had) if version in their_versions]
        return with_their_edits(had[common[-1] :] if common else [Document(), *had], theirs)

    def _originals(self, ids: Mapping[int, int]) -> None:
        """Those of their originals whose kind our document lacks."""
        query = f"SELECT rowid, document, source, substr(bytes, 1, 16) FROM all_originals WHERE {IN_FORCE}"
        query += " AND length(bytes)"
        had = {(document, items.family(start)) for _, document, _, start in self._step.base.rows(query)}
        lacking = {
            rowid: source
            for rowid, document, source, start in self._other.rows(query)
            if document in ids and (ids[document], items.family(start)) not in had
        }
        sources = {source: self._step.new_id() for source in sorted(set(lacking.values()))}
        _copy(self._step, self._other, "sources", "id", sources, id=sources)
        _copy(self._step, self._other, "originals", "rowid", lacking, document=ids, source=sources)

    def settings(self) -> None:
        """Theirs, where we have set nothing."""
        for key, value in self._other.rows("SELECT key, value FROM settings"):
            if not self._step.base.value("SELECT 1 FROM settings WHERE key = ?", key):
                settings.put(self._step, key, value)

    def terms(self) -> None:
        key = "source_id, CASE source_id WHEN '' THEN preferred END"
        ours, theirs = items.terms(self._step.base), items.terms(self._other)

        def fits(our: int, their: int) -> bool:
            return is_global(ours[our].source_id) or not plainly_different(ours[our], theirs[their])

        new = self._match("terms", key, list, fits)
        _copy(self._step, self._other, "terms", "id", new, id=self.ids)
        join_entries(self._step, self._other, self.ids, self.new)

    def exclusions(self, taken: Collection[int]) -> None:
        """Their "not a term" holds for the terms whose decisions we took over; these are our ids."""
        excluded = {self.ids.get(term, 0) for term in termbase.excluded(self._other)}
        if terms := excluded.intersection(taken) - set(termbase.excluded(self._step.base)):
            termbase.set_excluded(self._step, terms, True)

    def occurrences(self) -> int:
        """Returns how many were left out because our text of their document differs."""
        step, other = self._step, self._other
        new = self._match(
            "occurrences",
            "document, start, end",
            lambda v: (self.ids[v[0]], *v[1:]),
            lambda ours, theirs: True,
        )
        theirs = items.occurrences(other, new)
        texts = items.documents(step.base, {self.ids[o.document.id] for o in theirs.values()})
        bodies = {item: document.body for item, document in texts.items()}
        lost = {i for i, o in theirs.items() if bodies[self.ids[o.document.id]][o.start : o.end] != o.name}
        for item in lost:
            del self.ids[item]
        self.new -= lost
        _copy(
            step, other, "occurrences", "id", set(new) - lost, id=self.ids, document=self.ids, term=self.ids
        )
        regroup_as_they_did(step, other, self.ids)
        return len(lost)

    def decisions(self, scheme: str, our_scheme: str, ids: Iterable[int]) -> None:
        """Copy the decisions on these items of theirs that we lack, with their curators and times."""
        columns = "confidence, unreviewed, action, classes, suggested, note, call_number, curator, time"
        known = {
            uuid
            for (uuid,) in self._step.base.rows("SELECT uuid FROM decisions WHERE scheme = ?", our_scheme)
        }
        rows = self._other.rows(
            f"SELECT item, uuid, {columns} FROM decisions WHERE scheme = ? AND item IN {LISTED}"
            " ORDER BY +added",
            *(scheme, listed(ids)),
        )
        new = ((our_scheme, self.ids[item], uuid, *rest) for item, uuid, *rest in rows if uuid not in known)
        self._step.add("decisions", f"scheme, item, uuid, {columns}", new)


def decided_schemes(base: CaseBase) -> list[str]:
    """Also those, like the headings, that have standings without having joined the case-base."""
    return [name for (name,) in base.rows("SELECT name FROM schemes UNION SELECT scheme FROM standings")]


def verdict_uuids(base: CaseBase, scheme: str) -> defaultdict[int, list[bytes]]:
    """The uuids of the decisions that settled each item, oldest first."""
    found = defaultdict(list)
    query = "SELECT item, uuid FROM decisions WHERE scheme = ? AND action NOT IN (?, ?) ORDER BY +added"
    for item, uuid in base.rows(query, scheme, Action.SKIP, Action.REJECT):
        found[item].append(uuid)
    return found


def questioned(base: CaseBase, scheme: str) -> set[int]:
    """The cases that were queued at some time because a colleague had set them aside."""
    rows = base.rows(
        "SELECT item FROM all_standings WHERE scheme = ? AND +added NOT IN undone"
        " AND waiting AND origin != '' AND proposed = ''",
        scheme,
    )
    return {item for (item,) in rows}
