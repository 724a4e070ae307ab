"""Suggestions: for the item under review, and for the whole queue."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from classmark.casebase import items, queue, standings
from classmark.domain.cases import Case, Decision, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document, Item
from classmark.domain.progress import Progress, silent
from classmark.domain.suggestions import Advice, Engine, Evidence, Precedent
from classmark.workflows.workspace import Workspace

_CHUNK = 20_000
# One for each of the keys 1 to 9.
_SHOWN = 9


@dataclass(frozen=True, slots=True)
class Review:
    """What the review screen shows of one item."""

    item: Item
    standing: Standing
    advice: Advice
    decisions: tuple[Decision, ...]


@dataclass(frozen=True, slots=True)
class Grounds:
    """The evidence for one class, with its precedents loaded."""

    evidence: Evidence
    precedents: tuple[tuple[Precedent, Case], ...]


def waiting(workspace: Workspace, scheme: str | None, batch: int | None = None) -> list[int]:
    """The ids of the queue's items, in order."""
    target = workspace.scheme(scheme)
    return queue.waiting(workspace.base, target.name, target.kind, batch)


def batches(workspace: Workspace) -> list[tuple[int, str, str]]:
    return queue.batches(workspace.base)


def load_items(workspace: Workspace, ids: Collection[int]) -> dict[int, Item]:
    return items.load(workspace.base, ids)


def _with_proposed(workspace: Workspace, scheme: str, asked: Sequence[Item]) -> Sequence[Item]:
    """The NLM number of a record that was imported for review is evidence, as any supplied number is."""
    if workspace.scheme(scheme).notation != "nlm":
        return asked
    stored = standings.load(workspace.base, scheme, [item.id for item in asked]).values()
    supplied = {s.item: tuple(("nlm", c) for c in s.proposed) for s in stored if s.proposed and not s.classes}
    return [
        replace(item, notations=supplied[item.id] + item.notations)
        if isinstance(item, Document) and item.id in supplied
        else item
        for item in asked
    ]


def advise(
    workspace: Workspace,
    scheme: str | None,
    ids: Sequence[int],
    top: int = 10,
    method: str = "best",
    progress: Progress = silent,
    engine: Engine | None = None,
) -> Iterator[tuple[Item, Advice]]:
    """Advice for these items in order, from the method or from an engine fitted with other options."""
    name = workspace.scheme(scheme).name
    for start in range(0, len(ids), _CHUNK):
        part = ids[start : start + _CHUNK]
        found = items.load(workspace.base, part)
        loaded = [found[item] for item in part if item in found]

        def whole(stage: str, done: int, total: int, start: int = start) -> None:
            progress("Suggesting", start + done, len(ids))

        fitted = engine or workspace.engine(name, method, progress)
        rejected = standings.rejected(workspace.base, name, part)
        yield from zip(
            loaded, fitted.suggest(_with_proposed(workspace, name, loaded), top, rejected, whole), strict=True
        )


def unadvised(workspace: Workspace, scheme: str | None, item: int) -> Review:
    """Without suggestions, so that it needs no engine."""
    base, name = workspace.base, workspace.scheme(scheme).name
    with workspace.reading():
        if (found := items.load(base, [item]).get(item)) is None:
            raise ClassmarkError("That item is no longer in the case-base: its import was undone.")
        standing = standings.load(base, name, [item]).get(item, Standing(item))
        return Review(found, standing, Advice(()), tuple(standings.decisions(base, name, [item])))


def advised(workspace: Workspace, scheme: str | None, bare: Review, progress: Progress = silent) -> Review:
    name = workspace.scheme(scheme).name
    rejected = standings.rejected(workspace.base, name, [bare.item.id])
    (advice,) = workspace.engine(name, progress=progress).suggest(
        _with_proposed(workspace, name, [bare.item]), _SHOWN, rejected
    )
    return replace(bare, advice=advice)


def review(workspace: Workspace, scheme: str | None, item: int) -> Review:
    return advised(workspace, scheme, unadvised(workspace, scheme, item))


def grounds(workspace: Workspace, scheme: str | None, item: Item, class_id: str) -> Grounds:
    """For any class, suggested or not."""
    name = workspace.scheme(scheme).name
    evidence = workspace.engine(name).explain(_with_proposed(workspace, name, [item])[0], class_id)
    cases = {
        c.item.id: c
        for c in standings.precedents(workspace.base, name, [p.item for p in evidence.precedents])
    }
    return Grounds(evidence, tuple((p, cases[p.item]) for p in evidence.precedents if p.item in cases))
