"""The open case-base, as pages and dialogs see it: all work on it runs off the window's thread."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind
from classmark.ui import settings
from classmark.ui.session import Session, import_first_needed
from classmark.ui.worker import Job, spawn

if TYPE_CHECKING:
    from classmark.workflows.workspace import Workspace
    from classmark.workflows.workspace.history import Walked
    from classmark.workflows.workspace.overview import Overview

T = TypeVar("T")
Failed = Callable[[Exception], object]
# How often to look for another window's changes.
WATCH_MS = 2000
_OPENING = "opening"


@dataclass(frozen=True, slots=True)
class Shown:
    """The waiting items that the queue's filter lets through; the whole queue has no description."""

    listed: Sequence[int]
    done: Container[int] = ()
    description: str = ""
    # For a term that is listed once, its other occurrences.
    repeats: Mapping[int, Sequence[int]] = field(default_factory=dict)

    @property
    def ids(self) -> list[int]:
        return [each for i in self.listed if i not in self.done for each in (i, *self.repeats.get(i, ()))]


class Desk(QObject):
    """`work` runs on another thread and must not touch a widget; `done` and `failed` run on the window's.

    Without a `failed`, an error is shown to the user. A later job with the same `key` drops this one.
    """

    # A case-base is about to be opened; carries whether it is a new one.
    opening = Signal(bool)
    # Another case-base was opened, or the open one closed.
    opened = Signal()
    # The contents changed. Carries the `source` that was given with the change, if any.
    changed = Signal(object)
    scheme_changed = Signal()
    # The list of schemes, or what undo and redo would do, may have changed.
    surveyed = Signal()
    failed = Signal(Exception)
    notified = Signal(str)
    # (page name, request): see `go`.
    page_requested = Signal(str, object)
    action_requested = Signal(str)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.scheme = ""
        self.overview: Overview | None = None
        # None until the review page has listed the scheme's queue.
        self.shown: Shown | None = None
        # The jobs that have not ended, each with the case-base that it was asked of.
        self.jobs: dict[Job, Session | None] = {}
        self._session: Session | None = None
        self._posting, self._shut = threading.Lock(), False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._watch = QTimer(self, interval=WATCH_MS)
        self._looking: Job | None = None
        self._watch.timeout.connect(lambda: None if self._looking in self.jobs else self.look_for_changes())

    @property
    def kind(self) -> Kind | None:
        return self.overview.schemes.get(self.scheme) if self.overview else None

    def ask(
        self,
        work: Callable[[Workspace], T],
        done: Callable[[T], object],
        *,
        key: Hashable = None,
        later: bool = False,
        failed: Failed | None = None,
    ) -> Job:
        """Read something quickly. It is read again from the start if an engine was not ready."""
        return self.read("", lambda workspace, _: work(workspace), done, key=key, later=later, failed=failed)

    def read(
        self,
        title: str,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object],
        *,
        key: Hashable = None,
        later: bool = False,
        failed: Failed | None = None,
    ) -> Job:
        """As `ask`, for what is slow the first time: its title and progress show in the status bar."""
        job = self._job(title, done, failed, key, self._session)
        if session := self._session_of(job):
            session.read(job, work, later)
        return job

    def change(
        self,
        work: Callable[[Workspace], T],
        done: Callable[[T], object] | None = None,
        *,
        source: object = None,
        failed: Failed | None = None,
    ) -> Job:
        """Make a quick change, and then emit `changed`."""
        return self.run(
            "", lambda workspace, _: work(workspace), done, changes=True, source=source, failed=failed
        )

    def run(
        self,
        title: str,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        changes: bool = False,
        source: object = None,
        key: Hashable = None,
        failed: Failed | None = None,
    ) -> Job:
        """Do long work, with progress and a Cancel button. Reviewing goes on, unless the work `changes`."""

        def finish(outcome: tuple[T, Overview | None]) -> None:
            result, overview = outcome
            if overview:
                self._take(overview)
            if done:
                done(result)
            self.changed.emit(source)

        job = self._job(title, finish if changes else done, failed, key, self._session)
        job.lasting = changes or key is None
        session = self._session_of(job)
        if session and changes:
            session.change(job, lambda workspace, progress: (work(workspace, progress), session.survey()))
        elif session:
            session.read_at_length(job, work)
        return job

    def aside(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        failed: Failed | None = None,
    ) -> Job:
        """Do work that needs no case-base, on a thread of its own."""
        job = self._job(title, done, failed, key, None)
        spawn(partial(job.perform, work))
        return job

    def notify(self, message: str) -> None:
        """Say in the status bar what has just happened."""
        self.notified.emit(message)

    def show_error(self, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self.notify(str(error))
        else:
            self.failed.emit(error)

    def go(self, page: str, request: object = None) -> None:
        """Show a page of ui/pages.py, and hand `request` to its `reveal`."""
        self.page_requested.emit(page, request)

    def trigger(self, action: str) -> None:
        """Do what the menu item of that name in ui/actions.py does."""
        self.action_requested.emit(action)

    def set_scheme(self, name: str) -> None:
        if name != self.scheme and self.path and self.overview and name in self.overview.schemes:
            self.scheme, self.shown = name, None
            settings.last_scheme(self.path).set(name)
            self.scheme_changed.emit()

    def walk_history(self, back: bool, done: Callable[[Walked], object]) -> None:
        """Undo or redo the curator's own step, but never one that this window has not yet shown."""
        session = self._session

        def work(workspace: Workspace, _: Progress) -> Walked:
            from classmark.workflows.workspace import history

            assert session and session.seen
            if back:
                return history.undo(workspace, session.seen.undo)
            return history.redo(workspace, session.seen.redo)

        self.run(self.tr("Undoing") if back else self.tr("Redoing"), work, done, changes=True)

    def look_for_changes(self) -> None:
        def arrive(overview: Overview | None) -> None:
            if overview:
                self._take(overview)
                self.changed.emit(None)

        if session := self._session:
            self._looking = self.ask(lambda _: session.survey(), arrive)

    def open(
        self,
        path: Path,
        create: bool = False,
        done: Callable[[], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Change to another case-base. Until it is open, and if it cannot be, the present one stays."""
        session = Session()

        def finish(overview: Overview) -> None:
            self._become(session, path, overview)
            if done:
                done()

        self.opening.emit(create)
        job = self._job(self.tr("Opening {0}").format(path.name), finish, failed, _OPENING, session)
        session.open(job, path, create, settings.CURATOR.get())

    def warm_up(self) -> None:
        """Use the time in which a case-base is chosen to import what it will need."""
        self.aside("", import_first_needed)

    def import_when_idle(self, *modules: str) -> None:
        """Modules under classmark, for which the window's thread then need not wait."""
        self.aside("", lambda _: [import_module(f"classmark.{module}") for module in modules])

    def close(self) -> None:
        self._become(None, None, None)

    def shut_down(self) -> None:
        """Stop long work, which is all or nothing, and wait until every decision already made is stored."""
        self._watch.stop()
        with self._posting:
            self._shut = True
        for job in self.jobs:
            if job.title:
                job.cancel()
            job.dropped = True
        for session in filter(None, {self._session, *self.jobs.values()}):
            self._leave(session)
            session.join()
        self._session = None

    def _job(
        self,
        title: str,
        done: Callable[[Any], object] | None,
        failed: Failed | None,
        key: Hashable,
        session: Session | None,
    ) -> Job:
        for earlier in self.jobs:
            if key is not None and earlier.key == key:
                earlier.drop()
        job = Job(title, done, failed or self.show_error, self._post, key)
        self.jobs[job] = session
        return job

    def _session_of(self, job: Job) -> Session | None:
        if self._session is None:
            self._post(job, None, ClassmarkError(self.tr("No case-base is open.")))
        return self._session

    def _post(self, job: Job, result: object, error: Exception | None) -> None:
        # A download can outlive the window, and a signal from an object that is being deleted is fatal.
        with self._posting:
            if not self._shut:
                self._ended.emit((job, result, error))

    def _deliver(self, outcome: tuple[Job, object, Exception | None]) -> None:
        job, result, error = outcome
        session = self.jobs.pop(job, None)
        job.ended = True
        if session and job.key == _OPENING and (error or job.dropped):
            self._leave(session)
        if job.dropped:
            return
        if error is not None:
            job.failed(error)
        elif job.done:
            job.done(result)

    def _become(self, session: Session | None, path: Path | None, overview: Overview | None) -> None:
        if self._session:
            self._leave(self._session)
        self._session, self.path, self.overview, self.shown, self.scheme = session, path, overview, None, ""
        self._watch.stop()
        if path and overview:
            last = settings.last_scheme(path).get()
            self.scheme = last if last in overview.schemes else _first_scheme(overview)
            self._watch.start()
        self.opened.emit()
        self.surveyed.emit()

    def _leave(self, session: Session) -> None:
        """Its pages are going and hear nothing more, but a decision that cannot be stored is still told."""
        for job in [job for job, asked_of in self.jobs.items() if asked_of is session]:
            if job.lasting:
                job.done, job.failed = None, self.show_error
            else:
                job.drop()
                del self.jobs[job]
        # Pages refer to themselves, so only the collector frees what they and the engines hold.
        closing = self._job("", lambda _: gc.collect(), None, None, session)
        closing.lasting = True
        session.close(closing)

    def _take(self, overview: Overview) -> None:
        kind = self.kind
        self.overview = overview
        if self.scheme not in overview.schemes:
            self.set_scheme(_first_scheme(overview))
        elif kind != self.kind:
            self.scheme_changed.emit()
        self.surveyed.emit()


def _first_scheme(overview: Overview) -> str:
    return "nlm" if "nlm" in overview.schemes else next(iter(overview.schemes))
