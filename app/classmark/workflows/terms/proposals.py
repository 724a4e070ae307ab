"""Pairs of entries that may be one concept."""

from classmark.casebase import termbase
from classmark.terms.recognition.merges import proposed_merges
from classmark.workflows.terms.entries import Entry, Status, load_entries
from classmark.workflows.workspace import Workspace


def proposals(workspace: Workspace, scheme: str) -> list[tuple[Entry, Entry]]:
    """The commonest first."""
    with workspace.reading():
        entries = {
            i: e for i, e in load_entries(workspace.base, scheme).items() if e.status is not Status.EXCLUDED
        }
        apart = termbase.kept_apart(workspace.base)
    akin = proposed_merges({item: entry.term.forms for item, entry in entries.items()})
    found = []
    for ids in sorted(akin, key=lambda ids: -sum(len(entries[item].uses) for item in ids)):
        first, second = sorted((entries[item] for item in ids), key=lambda entry: -len(entry.uses))
        # Two ids from a file are its word that these are two concepts.
        if frozenset(ids) not in apart and not (first.term.source_id and second.term.source_id):
            found.append((first, second))
    return found
