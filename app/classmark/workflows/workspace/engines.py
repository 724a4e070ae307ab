"""Keeping fitted engines in step with the case-base: at once for a few cases, by a refit for many."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b

from classmark import __version__
from classmark.casebase import history, schemes, standings
from classmark.casebase.store import CaseBase
from classmark.domain.errors import CancelledError
from classmark.domain.places import resource
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind, Scheme, SchemeClass
from classmark.domain.suggestions import Engine
from classmark.knowledge import store
from classmark.workflows.workspace import engine_cache
from classmark.workflows.workspace.engine_cache import Fitted
from classmark.workflows.workspace.memory import let_go
from classmark.workflows.workspace.methods import method_for

# A refit is due when this share of the cases has changed; past the second share, the old fit is not used.
_REFIT_SHARE = 0.05
_STALE_SHARE = 0.5
_FEW = 20


def _stamp(base: CaseBase, scheme: Scheme) -> str:
    """What a fit rests on besides its cases. Bare classes, which decisions add, do not count."""
    own = schemes.classes(base, scheme.name)
    described = sorted((c.id, c.label, c.parent, c.note, c.cancelled) for c in own if c != SchemeClass(c.id))
    settings = (__version__, store.stamp(), scheme.kind or Kind.DOCUMENTS, scheme.notation, scheme.branch)
    # The shipped ranker is trained anew whenever the features change.
    ranker = resource("documents", "ranker.npz").read_bytes()
    return blake2b(ranker + repr((settings, described)).encode(), digest_size=8).hexdigest()


def _fit(base: CaseBase, scheme: Scheme, method: str, stamp: str, progress: Progress) -> Fitted:
    progress("Reading the cases", 0, 0)
    with base.transaction(write=False):
        head = history.position(base)
        cases = standings.cases(base, scheme.name)
    fitted = Fitted(method_for(scheme, method)(base, scheme, cases, progress), stamp, head, len(cases))
    let_go(cases)
    engine_cache.save(base, scheme, method, fitted)
    return fitted


@dataclass
class _Slot:
    scheme: Scheme
    fitted: Fitted
    refit: Future[Fitted] | None = None


class Engines:
    def __init__(self, base: CaseBase) -> None:
        self._base = base
        self._slots: dict[tuple[str, str], _Slot] = {}
        self._background: ThreadPoolExecutor | None = None
        self._closing = False

    def refit_in_background(self) -> None:
        """For a window, which must not wait. Otherwise a refit that is due is made on the spot."""
        self._background = self._background or ThreadPoolExecutor(1, "refit")

    def close(self) -> None:
        self._closing = True
        if self._background:
            self._background.shutdown(cancel_futures=True)

    def get(self, scheme: Scheme, method: str, progress: Progress) -> Engine:
        method_for(scheme, method)
        slot = self._slots.pop((scheme.name, method), None)
        stamp = slot.fitted.stamp if slot and slot.scheme is scheme else _stamp(self._base, scheme)
        if slot is None or slot.fitted.stamp != stamp:
            cached = engine_cache.load(self._base, scheme, method, stamp)
            slot = _Slot(scheme, cached) if cached else None
        if slot and slot.refit and slot.refit.done():
            # A refit that failed or was overtaken by an undo is dropped; the engine in use is still right.
            if not slot.refit.exception() and self._catch_up(scheme.name, slot.refit.result()):
                slot.fitted = slot.refit.result()
            slot.refit = None
        usable = slot and self._catch_up(scheme.name, slot.fitted)
        if not slot or not usable or (self._due(slot.fitted) and not self._background):
            slot = _Slot(scheme, _fit(self._base, scheme, method, stamp, progress))
        elif self._due(slot.fitted) and self._background and not slot.refit:
            slot.refit = self._background.submit(self._refit, scheme, method, stamp)
        slot.scheme = scheme
        self._slots[scheme.name, method] = slot
        return slot.fitted.engine

    def catch_up(self) -> None:
        """Before a new step drops undone ones, from which an engine still has to unlearn."""
        for key, slot in list(self._slots.items()):
            if history.redoable(self._base) and not self._catch_up(slot.scheme.name, slot.fitted):
                del self._slots[key]

    @staticmethod
    def _due(fitted: Fitted) -> bool:
        return fitted.changes > _REFIT_SHARE * fitted.cases

    def _catch_up(self, scheme: str, fitted: Fitted) -> bool:
        with self._base.transaction(write=False):
            head = history.position(self._base)
            if head == fitted.head:
                return True
            changed = history.changed_since(self._base, scheme, *fitted.head)
            if changed is None or len(changed) > max(_FEW, _STALE_SHARE * fitted.cases):
                return False
            cases = standings.cases(self._base, scheme, changed)
        for item in changed - {case.item.id for case in cases}:
            fitted.engine.forget(item)
        for case in cases:
            fitted.engine.learn(case)
        fitted.head = head
        fitted.changes += len(changed)
        return True

    def _refit(self, scheme: Scheme, method: str, stamp: str) -> Fitted:
        def progress(stage: str, done: int, total: int) -> None:
            if self._closing:
                raise CancelledError

        with closing(CaseBase(self._base.path)) as base:
            return _fit(base, scheme, method, stamp, progress)
