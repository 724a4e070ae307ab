"""The window's response times on a large case-base, with real keys.

    xvfb-run python tests/benchmarks/window.py [--set bk-large | --set genia] [--decisions 100]
    xvfb-run python tests/benchmarks/window.py --scroll 500000
    xvfb-run python tests/benchmarks/window.py --set nlm --memory

The schedule, MeSH and the encoder installed in CLASSMARK_HOME are used;
caches and settings go to a temporary folder.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from measuring import SETS, classmark, files_of, fresh_home, rows_of, write_rows
from PySide6.QtCore import QEventLoop, Qt, QTimer

from classmark.domain.scheme import Kind
from classmark.ui.application import Application

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from driving import Driver

# A fast curator's look at a record.
READING_SECONDS = 0.15
# Each in a new process, until the first suggestion is painted.
REOPENINGS = ("at the start", "at the start, a second time", "from the start screen")
CHOOSING_SECONDS = 2


class Bench:
    def __init__(self):
        self.application = Application("This benchmark needs a display: run it under xvfb-run.")
        self.user = Driver(self.application.window)
        self.user.desk.failed.connect(lambda error: (print(f"failed: {error!r}"), os._exit(1)))
        self.held, self._beat = 0.0, time.perf_counter()
        # Seldom enough not to take the interpreter from the work that is measured.
        self._heart = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_beat)
        self._heart.start()

    def _note_beat(self):
        now = time.perf_counter()
        self.held, self._beat = max(self.held, now - self._beat), now

    def until(self, condition, every=20):
        loop, poll = QEventLoop(), QTimer(interval=every, timerType=Qt.TimerType.PreciseTimer)
        poll.timeout.connect(lambda: condition() and loop.quit())
        poll.start()
        loop.exec()
        poll.stop()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def idle(self):
        self.pause(0.3)
        self.until(lambda: not self.user.desk.jobs)

    def shown(self, other_than=None):
        """Wait until an item's suggestions and precedents are painted."""
        user = self.user
        if other_than is None:
            self.until(lambda: user.desk.shown)
        self.until(
            lambda: (sheet := user.review.sheet) not in (None, other_than) and sheet.advised,
            2 if other_than else 20,
        )
        self.until(lambda: True, 0)

    def report(self, name, text):
        print(f"{name:46}{text:38}window held at most {self.held * 1000:4.0f} ms", flush=True)
        self.held = 0.0

    def timed(self, name, act, finish):
        self._beat = start = time.perf_counter()
        act()
        finish()
        self.report(name, f"{time.perf_counter() - start:.2f} s")

    def imported(self, path):
        user = self.user
        user.window.files.receive([path])
        self.until(lambda: user.dialog and user.dialog.go.isEnabled())
        dialog = user.dialog
        dialog.go.click()
        self.until(lambda: not dialog.isVisible())
        user.dialog.accept()


def spread(seconds):
    ordered = sorted(seconds)
    median, high = (ordered[len(ordered) * share // 100] * 1000 for share in (50, 95))
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms"


def review(bench, decisions):
    user, moves, both, learnt, whole = bench.user, [], [], [], []
    kind = "occurrence" if user.desk.kind is Kind.TERMS else "record"
    user.window.activateWindow()
    user.review.suggestions.focus()
    for key, times in (("J", moves), ("Return", whole)):
        for _ in range(decisions):
            bench.pause(READING_SECONDS)
            before, start = user.review.sheet, time.perf_counter()
            deciding = key == "Return" and user.review.suggestions.chosen
            user.press(key if deciding else "J", wait=False)
            if deciding:
                # Runs after the decision and before the next item; asking for the engine makes it learn.
                user.desk.ask(
                    lambda workspace: workspace.engine(user.desk.scheme),
                    lambda _, start=start: learnt.append(time.perf_counter() - start),
                )
            bench.shown(before)
            times.append(time.perf_counter() - start)
            if key == "J" and kind == "record":
                bench.until(lambda: all(job.key is not user.review.headings for job in user.desk.jobs), 2)
                both.append(time.perf_counter() - start)
        if key == "J":
            bench.report(f"next {kind}'s suggestions and precedents", spread(moves))
        if key == "J" and both:
            bench.report("next record's headings and class together", spread(both))
    held = bench.held
    bench.report("acceptance stored and learnt", spread(learnt))
    bench.held = held
    bench.report(f"Enter to the next {kind}, painted", spread(whole))


def review_beside_long_work(bench, decisions):
    # Here, so that the times of reopening include these imports.
    from classmark.workflows.quality import measure_quality

    user, moves = bench.user, []

    def measure(workspace, progress):
        while True:
            measure_quality(workspace, user.desk.scheme, progress)

    job = user.desk.run("Measuring", measure)
    for _ in range(decisions):
        bench.pause(READING_SECONDS)
        before, start = user.review.sheet, time.perf_counter()
        user.press("J", wait=False)
        bench.shown(before)
        moves.append(time.perf_counter() - start)
    job.drop()
    bench.idle()
    bench.report("the next one while quality is measured", spread(moves))


def memory(bench, base):
    """Linux only."""
    sizes = []
    for number in range(10):
        bench.user.desk.open(Path(shutil.copy(base, base.with_stem(f"copy {number}"))))
        bench.shown()
        bench.idle()
        bench.user.desk.close()
        bench.idle()
        pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1])
        sizes.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f}")
    print("MB after each of ten case-bases was opened and closed:", *sizes)


def scroll(bench, view):
    rng, frames = random.Random(1), []
    bar = view.verticalScrollBar()
    for step in range(200):
        start = time.perf_counter()
        bar.setValue(rng.randrange(bar.maximum()) if step % 20 == 0 else bar.value() + 3)
        view.viewport().repaint()
        frames.append(time.perf_counter() - start)
        bench.pause(0.016)
    bench.report(f"a frame of scrolling {view.model().rowCount():,} rows", spread(frames))


def lengthened(name, target, rows):
    """The test records again and again, under ids of their own."""
    records = islice(cycle(rows_of(name, "test")), rows)
    return write_rows(target, (record | {"id": f"q{n}"} for n, record in enumerate(records)))


def whole_run(arguments, folder):
    base, (*cases, queue) = folder / "bench.classmark", files_of(arguments.set)
    classmark("scheme", base, arguments.set, SETS / arguments.set / "classes.csv")
    if arguments.scroll:
        queue = lengthened(arguments.set, folder / "queue.csv", arguments.scroll)
    bench = Bench()
    user = bench.user
    bench.timed("opening the case-base", lambda: user.desk.open(base), bench.idle)
    for path in cases:
        bench.timed("importing the cases", partial(bench.imported, path), lambda: None)
    bench.timed("importing the queue, to first suggestion", lambda: bench.imported(queue), bench.shown)
    bench.idle()
    if arguments.memory:
        user.desk.close()
        memory(bench, base)
        user.close()
        return
    review(bench, arguments.decisions)
    review_beside_long_work(bench, arguments.decisions // 2)
    scroll(bench, user.review.queue.view)
    search = user.review.queue.filters.search
    bench.timed("first search of the queue", lambda: search.setText("und"), bench.idle)
    bench.timed("clearing the search", search.clear, bench.idle)
    bench.timed("undo", lambda: user.desk.trigger("undo"), bench.idle)
    for page in ("terms", "browse", "concepts", "quality"):
        bench.timed(f"the page {page}, filled", partial(user.desk.go, page), bench.idle)
    bench.timed("the export's preview", lambda: user.desk.trigger("export"), bench.idle)
    user.close()
    for way in REOPENINGS:
        subprocess.run([sys.executable, __file__, "--reopen", base, "--way", way], check=True)


def reopen(base, way):
    bench = Bench()
    if way == REOPENINGS[-1]:
        bench.user.desk.warm_up()
        bench.pause(CHOOSING_SECONDS)
        bench.held = 0.0
    bench.timed(f"reopening {way}", lambda: bench.user.desk.open(base), bench.shown)
    bench.user.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="bk-large")
    parser.add_argument("--decisions", type=int, default=100)
    parser.add_argument("--scroll", type=int, metavar="ROWS", help="make the queue this long")
    parser.add_argument("--memory", action="store_true", help="open and close ten case-bases instead")
    parser.add_argument("--reopen", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--way", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    # As the program does at its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments.reopen:
        return reopen(arguments.reopen, arguments.way)
    with fresh_home(("nlm", "mesh", "encoder")) as folder:
        return whole_run(arguments, folder)


if __name__ == "__main__":
    main()
