"""The open case-base, as pages and dialogs see it: all work on it runs on one thread, off the window's."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.progress import Progress
from classmark.domain.scheme import Kind
from classmark.ui import settings
from classmark.ui.worker import Job, Worker

if TYPE_CHECKING:
    from classmark.workflows.workspace import Workspace
    from classmark.workflows.workspace.history import Walked
    from classmark.workflows.workspace.overview import Overview

T = TypeVar("T")
Failed = Callable[[Exception], object]
# How often to look for another window's changes.
WATCH_MS = 2000
_FIRST_NEEDED = ("ui.review.page", "ui.importing.dialog")


@dataclass(frozen=True, slots=True)
class Shown:
    """The waiting items that the queue's filter lets through; the whole queue has no description."""

    listed: Sequence[int]
    done: Container[int] = ()
    description: str = ""

    @property
    def ids(self) -> list[int]:
        return [item for item in self.listed if item not in self.done]


class Desk(QObject):
    """`work` runs on the worker thread and must not touch a widget; `done` and `failed` run on the window's.

    Without a `failed`, an error is shown to the user.
    """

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

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.scheme = ""
        self.overview: Overview | None = None
        # None until the review page has listed the scheme's queue.
        self.shown: Shown | None = None
        # These two belong to the worker thread.
        self._seen: Overview | None = None
        self._workspace: Workspace | None = None
        self._worker = Worker("case-base", self)
        self._side_worker = Worker("aside", self)
        self._latest: dict[Hashable, Job] = {}
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self.look_for_changes)

    @property
    def kind(self) -> Kind | None:
        return self.overview.schemes.get(self.scheme) if self.overview else None

    @property
    def jobs(self) -> list[Job]:
        return self._worker.jobs + self._side_worker.jobs

    def ask(
        self,
        work: Callable[[Workspace], T],
        done: Callable[[T], object],
        *,
        key: Hashable = None,
        failed: Failed | None = None,
    ) -> Job:
        """Read something. A later job with the same `key` drops this one."""
        return self.run("", lambda workspace, _: work(workspace), done, key=key, failed=failed)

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
        later: bool = False,
        failed: Failed | None = None,
    ) -> Job:
        """Do long work, with its title, progress and a Cancel button in the status bar."""

        def perform(progress: Progress) -> tuple[T, Overview | None]:
            return work(self._open(), progress), self._survey() if changes else None

        def finish(outcome: tuple[T, Overview | None]) -> None:
            result, overview = outcome
            if overview:
                self._take(overview)
            if done:
                done(result)
            if changes:
                self.changed.emit(source)

        return self._worker.submit(
            self._keyed(Job(perform, finish, failed or self.show_error, title), key), later
        )

    def aside(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        failed: Failed | None = None,
    ) -> Job:
        """Do long work that needs no case-base, on a second thread, so that reviewing goes on."""
        return self._side_worker.submit(self._keyed(Job(work, done, failed or self.show_error, title), key))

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
        """Undo or redo, but never a step of another window that this one has not yet shown."""

        def work(workspace: Workspace, _: Progress) -> Walked:
            from classmark.workflows.workspace import history

            assert self._seen
            if back:
                return history.undo(workspace, self._seen.undo)
            return history.redo(workspace, self._seen.redo)

        self.run(self.tr("Undoing") if back else self.tr("Redoing"), work, done, changes=True)

    def look_for_changes(self) -> None:
        def arrive(overview: Overview | None) -> None:
            if overview:
                self._take(overview)
                self.changed.emit(None)

        if not self._worker.jobs:
            self.ask(lambda _: self._survey(), arrive)

    def open(
        self,
        path: Path,
        create: bool = False,
        done: Callable[[], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Change to another case-base. If it cannot be opened, the present one stays."""
        curator = settings.CURATOR.get()

        def work(progress: Progress) -> Overview:
            from classmark.workflows.workspace import Workspace
            from classmark.workflows.workspace.overview import overview

            # Here, so that the window's thread does not wait for it when the first page is made.
            for module in _FIRST_NEEDED:
                _import(module, progress)
            workspace = Workspace.open(path, create, curator)
            workspace.engines.refit_in_background()
            seen = overview(workspace)
            self._release()
            self._workspace, self._seen = workspace, seen
            return seen

        def finish(overview: Overview) -> None:
            self._become(path, overview)
            if done:
                done()

        self._stop_reading()
        self._worker.submit(
            Job(work, finish, failed or self.show_error, self.tr("Opening {0}").format(path.name))
        )

    def warm_up(self) -> None:
        """Use the time in which a case-base is chosen to import what it will need."""
        self.import_when_idle(*_FIRST_NEEDED, "documents.snapshot")

    def import_when_idle(self, *modules: str) -> None:
        """Modules under classmark, for which the window's thread then need not wait."""
        for module in modules:
            self._worker.submit(Job(partial(_import, module), None, self.show_error), later=True)

    def close(self) -> None:
        self._worker.submit(Job(lambda _: self._release(), None, self.show_error))
        self._become(None, None)

    def shut_down(self) -> None:
        """Stop long work, which is all or nothing, and wait until every decision already made is stored."""
        self._watch.stop()
        for job in self.jobs:
            if job.title:
                job.cancel()
            job.done, job.failed = None, lambda error: None
        self._worker.submit(Job(lambda _: self._release(), None, self.show_error), later=True)
        for worker in (self._worker, self._side_worker):
            worker.stop()
        self._worker.join()
        # A download may be waiting on the network, and has nothing to lose.
        self._side_worker.join(2)

    def _become(self, path: Path | None, overview: Overview | None) -> None:
        # Whatever is still under way was asked for by the pages of the case-base before.
        for job in self._worker.jobs:
            job.done, job.failed = None, lambda error: None
        self.path, self.overview, self.shown, self.scheme = path, overview, None, ""
        self._watch.stop()
        if path and overview:
            last = settings.last_scheme(path).get()
            self.scheme = last if last in overview.schemes else _first_scheme(overview)
            self._watch.start()
        self.opened.emit()
        self.surveyed.emit()

    def _stop_reading(self) -> None:
        for job in self._latest.values():
            if job in self._worker.jobs:
                job.cancel()

    def _release(self) -> None:
        if self._workspace:
            self._workspace.close()
        self._workspace = self._seen = None

    def _survey(self) -> Overview | None:
        from classmark.workflows.workspace.overview import overview_if_changed

        # A change that was stored must not be reported as failed because the file is busy just now.
        with suppress(ClassmarkError):
            if found := overview_if_changed(self._open(), self._seen):
                self._seen = found
                return found
        return None

    def _take(self, overview: Overview) -> None:
        kind = self.kind
        self.overview = overview
        if self.scheme not in overview.schemes:
            self.set_scheme(_first_scheme(overview))
        elif kind != self.kind:
            self.scheme_changed.emit()
        self.surveyed.emit()

    def _open(self) -> Workspace:
        if self._workspace is None:
            raise ClassmarkError(self.tr("No case-base is open."))
        return self._workspace

    def _keyed(self, job: Job, key: Hashable) -> Job:
        if key is not None:
            self._latest = {other: each for other, each in self._latest.items() if not each.ended}
            if earlier := self._latest.get(key):
                earlier.drop()
            self._latest[key] = job
        return job


def _import(module: str, _: Progress) -> None:
    import_module(f"classmark.{module}")


def _first_scheme(overview: Overview) -> str:
    return "nlm" if "nlm" in overview.schemes else next(iter(overview.schemes))
