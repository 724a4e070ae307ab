"""Keeping fitted engines in step with the case-base: at once for a few cases, by a refit for many."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import Any

from classmark import __version__
from classmark.casebase import history, schemes, standings
from classmark.casebase.store import CaseBase
from classmark.domain.errors import CancelledError
from classmark.domain.places import resource
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind, Scheme, SchemeClass
from classmark.domain.suggestions import Engine, SelfTesting
from classmark.knowledge import store
from classmark.workflows.workspace import engine_cache
from classmark.workflows.workspace.engine_cache import Fitted
from classmark.workflows.workspace.methods import method_for

# A refit is due when this share of the cases has changed; past the second share, the old fit is not used.
_REFIT_SHARE = 0.05
_STALE_SHARE = 0.5
_FEW = 20
# More changes than this take too long to learn between two key presses.
_LEARNT_AT_ONCE = 2000


def _stamp(base: CaseBase, scheme: Scheme) -> str:
    """What a fit rests on besides its cases. Bare classes, which decisions add, do not count."""
    own = schemes.classes(base, scheme.name)
    described = sorted((c.id, c.label, c.parent, c.note, c.cancelled) for c in own if c != SchemeClass(c.id))
    settings = (__version__, store.stamp(), scheme.kind or Kind.DOCUMENTS, scheme.notation, scheme.branch)
    # The shipped rankers are trained anew whenever the features change.
    rankers = b"".join(path.read_bytes() for path in sorted(resource("rankers").iterdir()))
    return blake2b(rankers + repr((settings, described)).encode(), digest_size=8).hexdigest()


def _fit(base: CaseBase, scheme: Scheme, method: str, stamp: str, progress: Progress) -> Fitted:
    progress("Reading the cases", 0, 0)
    # A copy takes a moment, while reading many cases would keep every writer out for seconds.
    with base.snapshot():
        head = history.position(base)
        cases = standings.precedents(base, scheme.name)
    fitted = Fitted(method_for(scheme, method)(base, scheme, cases, progress), stamp, head, len(cases))
    engine_cache.save(base, scheme, method, fitted)
    return fitted


def _catch_up(base: CaseBase, scheme: str, fitted: Fitted, most: int | None = None) -> bool:
    """Learn and forget what has changed, unless that is too much."""
    with base.transaction(write=False):
        head = history.position(base)
        if head == fitted.head:
            return True
        changed = history.changed_since(base, scheme, *fitted.head)
        if changed is None or len(changed) > min(
            max(_FEW, _STALE_SHARE * fitted.cases), most or len(changed)
        ):
            return False
        cases = standings.precedents(base, scheme, changed)
    for item in changed - {case.item.id for case in cases}:
        fitted.engine.forget(item)
    for case in cases:
        fitted.engine.learn(case)
    fitted.head = head
    fitted.changes += len(changed)
    return True


def _due(fitted: Fitted) -> bool:
    if fitted.changes > _REFIT_SHARE * fitted.cases:
        return True
    return fitted.changes > 0 and isinstance(fitted.engine, SelfTesting) and fitted.engine.outdated


def _brought_up_to_date(
    base: CaseBase, scheme: Scheme, method: str, stamp: str, progress: Progress, fitted: Fitted | None = None
) -> Fitted:
    """The given engine, the cached one or a new one, whichever is the first that will do."""
    fitted = fitted or engine_cache.load(base, scheme, method, stamp)
    if fitted and _catch_up(base, scheme.name, fitted):
        return fitted
    return _fit(base, scheme, method, stamp, progress)


class _BackgroundFit:
    """A fit with a thread and a connection of its own. It goes on whether or not anybody waits for it."""

    def __init__(self, path: Path, fit: Callable[..., Fitted]) -> None:
        self._state = ("", 0, 0)
        self._cancelled = False
        thread = ThreadPoolExecutor(1, "fit")
        self.future = thread.submit(self._run, path, fit)
        thread.shutdown(wait=False)

    def wait(self, progress: Progress) -> None:
        while wait([self.future], timeout=0.05).not_done:
            progress(*self._state)

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, path: Path, fit: Callable[..., Fitted]) -> Fitted:
        with closing(CaseBase(path)) as base:
            return fit(base, progress=self._report)

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._cancelled:
            raise CancelledError
        self._state = (stage, done, total)


class StillFittingError(Exception):
    """The engine is not ready, and its caller would rather do something else until `wait` returns."""

    def __init__(self, fit: _BackgroundFit) -> None:
        self.wait = fit.wait


@dataclass
class _Slot:
    scheme: Scheme
    stamp: str
    fitted: Fitted | None = None
    fit: _BackgroundFit | None = None


class Engines:
    """The engine of each scheme and method, for one thread."""

    def __init__(self, base: CaseBase) -> None:
        self._base = base
        self._slots: dict[tuple[str, str], _Slot] = {}
        # Fits that have been cancelled hold the file open until they notice.
        self._stopping: list[_BackgroundFit] = []
        self._background = False
        self._waits = True

    def refit_in_background(self) -> None:
        """For a window, which must not wait. Otherwise every fit is made on the spot."""
        self._background = True

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Within it, `get` raises StillFittingError rather than wait for a fit in the background."""
        self._waits = False
        try:
            yield
        finally:
            self._waits = True

    def close(self) -> None:
        """Stop every fit and let go of every engine."""
        for key in list(self._slots):
            self._discard(key)
        wait([fit.future for fit in self._stopping])
        self._stopping = []

    def get(self, scheme: Scheme, method: str, progress: Progress) -> Engine:
        method_for(scheme, method)
        slot = self._slot(scheme, method)
        if self._background:
            return self._from_background(slot, method, progress).engine
        fitted, slot.fitted = slot.fitted, None
        fitted = _brought_up_to_date(self._base, scheme, method, slot.stamp, progress, fitted)
        slot.fitted = _fit(self._base, scheme, method, slot.stamp, progress) if _due(fitted) else fitted
        return slot.fitted.engine

    def _slot(self, scheme: Scheme, method: str) -> _Slot:
        key = (scheme.name, method)
        slot = self._slots.get(key)
        stamp = slot.stamp if slot and slot.scheme is scheme else _stamp(self._base, scheme)
        if slot is None or slot.stamp != stamp:
            self._discard(key)
            slot = self._slots[key] = _Slot(scheme, stamp)
        slot.scheme = scheme
        return slot

    def _discard(self, key: tuple[str, str]) -> None:
        if (slot := self._slots.pop(key, None)) and slot.fit:
            slot.fit.cancel()
            self._stopping = [fit for fit in (*self._stopping, slot.fit) if not fit.future.done()]

    def _from_background(self, slot: _Slot, method: str, progress: Progress) -> Fitted:
        base = self._base
        what: dict[str, Any] = {"scheme": slot.scheme, "method": method, "stamp": slot.stamp}
        while True:
            if slot.fit and slot.fit.future.done():
                future, slot.fit = slot.fit.future, None
                # A refit that failed is dropped, since the engine in use is still right.
                if not (slot.fitted and future.exception()):
                    slot.fitted = future.result()
            if slot.fitted and _catch_up(base, slot.scheme.name, slot.fitted, _LEARNT_AT_ONCE):
                if _due(slot.fitted) and not slot.fit:
                    slot.fit = _BackgroundFit(base.path, partial(_fit, **what))
                return slot.fitted
            behind, slot.fitted = slot.fitted, None
            if self._waits and base.connection.in_transaction:
                # Another connection would not see what this step has written, and might wait for its lock.
                slot.fitted = _brought_up_to_date(base, slot.scheme, method, slot.stamp, progress, behind)
                return slot.fitted
            slot.fit = slot.fit or _BackgroundFit(
                base.path, partial(_brought_up_to_date, fitted=behind, **what)
            )
            if not self._waits:
                raise StillFittingError(slot.fit)
            slot.fit.wait(progress)
