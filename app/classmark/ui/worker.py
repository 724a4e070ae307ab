"""Jobs, and the threads that they run on."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from classmark.domain.errors import CancelledError
from classmark.domain.progress import Progress


@dataclass(eq=False)
class Job:
    """One piece of work. The window polls `state`, so that a busy loop cannot flood it with reports."""

    title: str
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object]
    # Hands the job, its result and its error to the window's thread.
    post: Callable[["Job", Any, Exception | None], object]
    key: Hashable = None
    # Whether it is finished even if its case-base is closed meanwhile.
    lasting: bool = False
    state: tuple[str, int, int] = ("", 0, 0)
    started: float | None = None
    cancelled: bool = False
    dropped: bool = False
    ended: bool = False

    def cancel(self) -> None:
        """Stop at the next report of progress. Work that ends before it still counts."""
        self.cancelled = True

    def drop(self) -> None:
        """Cancel, and call back neither way: nobody wants the answer any more."""
        self.cancelled = self.dropped = True

    def report(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError
        self.state = (stage, done, total)

    def perform(self, work: Callable[[Progress], object]) -> None:
        self.started = self.started or time.monotonic()
        try:
            self.report("", 0, 0)
            result = work(self.report)
        except Exception as error:
            self.post(self, None, error)
        else:
            if result is not POSTPONED:
                self.post(self, result, None)


# What work returns when it has seen to it that its job is performed again.
POSTPONED = object()


def spawn(work: Callable[[], object]) -> threading.Thread:
    """A thread that does not keep the program from ending, since it may be waiting for the network."""
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Worker:
    """A thread that does one thing after another."""

    def __init__(self) -> None:
        self._queue: queue.PriorityQueue[tuple[int, int, Callable[[], object] | None]] = queue.PriorityQueue()
        self._order = itertools.count()
        self.thread = spawn(self._serve)

    def submit(self, work: Callable[[], object], later: bool = False) -> None:
        """Work is done in the order given, except that work for `later` lets all other work pass."""
        self._queue.put((int(later), next(self._order), work))

    def stop(self) -> None:
        """End the thread after the work already given."""
        self._queue.put((2, next(self._order), None))

    def _serve(self) -> None:
        while work := self._queue.get()[2]:
            work()
