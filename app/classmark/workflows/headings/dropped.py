"""For the audit: the cases that carry a heading which the installed MeSH has dropped."""

from collections.abc import Sequence
from dataclasses import replace

from classmark.casebase import items, standings
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document
from classmark.evaluation.audit import Fault, Finding
from classmark.workflows.headings.current import descriptors
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.heading_scheme import HeadingScheme


def with_dropped(workspace: Workspace, scheme: str, ranked: Sequence[Finding]) -> list[Finding]:
    """The findings of a scheme's audit, led by its cases with a dropped heading, also confirmed ones."""
    headings = standings.load(workspace.base, HEADINGS)
    if not headings:
        return list(ranked)
    mesh = descriptors(workspace)
    gone = set(filter(mesh.is_dropped, {c for standing in headings.values() for c in standing.classes}))
    affected = [item for item, standing in headings.items() if not gone.isdisjoint(standing.classes)]
    cases = {
        item: s.classes for item, s in standings.load(workspace.base, scheme, affected).items() if s.origin
    }
    others = {finding.item.id: finding for finding in ranked}
    found = []
    for item, document in items.documents(workspace.base, cases).items():
        fates = {c: _fate(mesh, document, c) for c in headings[item].classes if c in gone}
        reason = " ".join(sentence for sentence, _ in fates.values())
        other = others.pop(item, None)
        if other and other.fault and scheme != HEADINGS:
            found.append(replace(other, doubt=1.0, reason=f"{other.reason} {reason}"))
        else:
            mended = filter(None, (fates[c][1] if c in fates else c for c in cases[item]))
            found.append(
                Finding(document, cases[item], tuple(dict.fromkeys(mended)), 1.0, Fault.DROPPED, reason)
            )
    return [*found, *others.values()]


def _fate(mesh: HeadingScheme, document: Document, descriptor: str) -> tuple[str, str | None]:
    """A sentence, and the descriptor that has taken over the heading's name as an entry term."""
    own = document.accepted_headings or document.headings
    # Where the record gave names alone, it is the one that is no heading any more.
    names = [h.name for h in own if h.id == descriptor] or [
        h.name
        for h in own
        if not h.id and mesh.label(mesh.named(h.name) or "").casefold() != h.name.casefold()
    ]
    if len(set(names)) != 1:
        return f"The installed MeSH has dropped its heading {descriptor}.", None
    heir = mesh.named(names[0])
    advice = f"; use {mesh.label(heir)}" if heir else ""
    return f"The installed MeSH has dropped its heading {names[0]} ({descriptor}){advice}.", heir
