"""One open case-base and its two threads. A job that is given to a session can reach no other case-base."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui.worker import POSTPONED, Job, Worker, spawn

# The workflows are slow to import, which is left to the session's own thread.
if TYPE_CHECKING:
    from classmark.workflows.workspace import Workspace
    from classmark.workflows.workspace.overview import Overview

Work = Callable[["Workspace", Progress], object]


def import_first_needed(_: Progress) -> None:
    """So that the window's thread does not wait for these when the first page is made."""
    for module in ("review.page", "importing.dialog"):
        import_module(f"classmark.ui.{module}")


class Session:
    """Quick work and all changes share one thread and its engines. Long reading has its own of both."""

    _workspace: Workspace

    def __init__(self) -> None:
        self._quick, self._long = Worker(), Worker()
        self._second: Workspace | None = None
        # What the window has been told of the case-base, once it is open. It belongs to the quick thread.
        self.seen: Overview | None = None

    def open(self, job: Job, path: Path, create: bool, curator: str) -> None:
        def work(progress: Progress) -> Overview:
            from classmark.workflows.workspace import Workspace
            from classmark.workflows.workspace.overview import overview

            import_first_needed(progress)
            self._workspace = Workspace.open(path, create, curator)
            self._workspace.engines.refit_in_background()
            self.seen = overview(self._workspace)
            return self.seen

        self._quick.submit(partial(job.perform, work))

    def change(self, job: Job, work: Work) -> None:
        """Changes keep their order, so one that needs an engine waits for it."""
        self._quick.submit(self._task(job, lambda progress: work(self._workspace, progress)))

    def read(self, job: Job, work: Work, later: bool = False) -> None:
        """A job whose engine is still being fitted lets the others pass, and then starts again."""

        def attempt(progress: Progress) -> object:
            from classmark.workflows.workspace.engines import StillFittingError

            try:
                with self._workspace.engines.without_waiting():
                    return work(self._workspace, progress)
            except StillFittingError as error:
                spawn(partial(job.perform, partial(retry, error.wait)))
                return POSTPONED

        def retry(wait: Callable[[Progress], None], progress: Progress) -> object:
            wait(progress)
            self.read(job, work, later)
            return POSTPONED

        self._quick.submit(self._task(job, attempt), later)

    def read_at_length(self, job: Job, work: Work) -> None:
        def perform(progress: Progress) -> object:
            self._second = self._second or self._workspace.open(self._workspace.path)
            self._second.curator = self._workspace.curator
            # A second engine would double the memory if it were kept.
            with closing(self._second.engines):
                return work(self._second, progress)

        # By way of the quick thread, so that it sees every change that was asked for before it.
        self._quick.submit(partial(self._long.submit, self._task(job, perform)))

    def survey(self) -> Overview | None:
        """The overview, if it has changed. For the quick thread."""
        from classmark.workflows.workspace.overview import overview

        # A change that was stored must not be reported as failed because the file is busy just now.
        with suppress(ClassmarkError):
            if (found := overview(self._workspace)) != self.seen:
                self.seen = found
                return found
        return None

    def close(self, job: Job) -> None:
        """After all the jobs that were given before."""

        def work(_: Progress) -> None:
            self._long.submit(lambda: self._second.close() if self._second else None)
            self._long.stop()
            self._long.thread.join()
            if self.seen:
                self._workspace.close()

        self._quick.submit(partial(job.perform, work), later=True)
        self._quick.stop()

    def join(self) -> None:
        self._quick.thread.join()

    def _task(self, job: Job, work: Callable[[Progress], object]) -> Callable[[], None]:
        def checked(progress: Progress) -> object:
            from classmark.casebase.file import diagnosed

            with diagnosed(self._workspace.path):
                return work(progress)

        return partial(job.perform, checked)
