"""Browsing and deciding go on beside long work, and a closed case-base leaves nothing behind."""

import gc
import shutil
import threading
import weakref
from contextlib import contextmanager
from pathlib import Path

import pytest

from classmark.domain.places import resource
from classmark.ui.pages import PAGES
from classmark.workflows.importing import import_files
from classmark.workflows.sample import is_sample
from classmark.workflows.workspace import engines, opened


class Gate:
    """Long work, which lasts until the test lets it end."""

    def __init__(self):
        self.entered, self._open = 0, threading.Event()

    def work(self, progress):
        self.entered += 1
        while not self._open.wait(0.01):
            progress("Working", 0, 0)

    def open(self):
        self._open.set()


@pytest.fixture
def gate():
    made = Gate()
    yield made
    made.open()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@contextmanager
def moving_on(user, until):
    before = user.review.queue.item
    yield
    until(lambda: user.review.sheet and user.review.sheet.review.item.id != before)


@pytest.fixture
def fitting(user, built_sample, home, gate, until, monkeypatch):
    """The sample is open, and its first fit is under way."""
    fit = engines._fit

    def slow_fit(base, scheme, method, stamp, progress):
        gate.work(progress)
        return fit(base, scheme, method, stamp, progress)

    monkeypatch.setattr(engines, "_fit", slow_fit)
    user.desk.open(Path(shutil.copy(built_sample, home)))
    until(lambda: gate.entered and user.review.sheet)
    return user


def test_the_queue_is_browsed_and_decided_during_a_fit_that_is_not_started_again(fitting, gate, until):
    user, fits = fitting, gate.entered
    for _ in range(2):
        with moving_on(user, until):
            user.press("J", wait=False)
    user.press("/", wait=False)
    user.type("WG 370", wait=False)
    user.press("Return", wait=False)
    until(lambda: user.review.suggestions.chosen and not user.review.suggestions.searching)
    with moving_on(user, until):
        user.press("Return", wait=False)
    assert user.review.queue.progress.text().startswith("1 of") and not user.review.sheet.candidates
    gate.open()
    user.settle()
    assert user.review.suggestions.chosen and gate.entered == fits


def test_closing_a_case_base_stops_its_fit(fitting):
    fitting.press("Ctrl+W")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("fit")]


def test_a_decision_does_not_wait_for_long_work(at_sample, gate, until):
    at_sample.desk.run("Measuring", lambda workspace, progress: gate.work(progress))
    until(lambda: gate.entered)
    with moving_on(at_sample, until):
        at_sample.press("Return", wait=False)


def test_long_work_sees_the_decision_made_just_before_it(at_sample):
    seen = []
    at_sample.press("Return", wait=False)
    at_sample.desk.run("Reading", lambda workspace, _: workspace.base.revision, seen.append)
    at_sample.settle()
    assert seen == [at_sample.desk.overview.revision]


def test_a_download_holds_up_neither_the_sample_nor_an_import_preview(user, built_sample, home, gate, until):
    user.desk.aside("Downloading", gate.work)
    user.window.files.receive([resource("sample", "records.csv")])
    until(user.dialog.go.isEnabled)
    user.dialog.reject()
    user.desk.trigger("sample")
    until(lambda: user.desk.path and is_sample(user.desk.path))


def test_a_download_that_ends_after_the_window_has_closed_tells_nobody(user, gate, until):
    told = []
    job = user.desk.aside("", gate.work, told.append)
    until(lambda: gate.entered)
    threads = threading.active_count()
    user.window.close()
    gate.open()
    until(lambda: threading.active_count() < threads)
    assert not told and not job.ended


def test_ten_case_bases_opened_and_closed_leave_nothing_in_memory(user, tmp_path, until):
    def held(workspace):
        return [weakref.ref(part) for part in (workspace, workspace.engine("own"))]

    small, rows = tmp_path / "small.classmark", "title,class\nHeart,A\nLiver,B\nHeart valves,\nLiver cells,\n"
    (tmp_path / "rows.csv").write_text(rows, encoding="utf-8")
    with opened(small, create=True) as workspace:
        import_files(workspace, [tmp_path / "rows.csv"], "own")
    parts, threads = [], threading.active_count()
    for number in range(10):
        user.open(Path(shutil.copy(small, tmp_path / f"{number}.classmark")))
        user.press("Return")
        for page in PAGES if number == 0 else ():
            user.desk.go(page.name)
            user.settle()
            parts.append(weakref.ref(user.window.area.current))
        parts += [*user.ask(held), weakref.ref(user.review)]
    user.press("Ctrl+W")
    # A job that was dropped may still be noticing so on its thread.
    until(lambda: threading.active_count() <= threads)
    gc.collect()
    assert gc.isenabled() and [type(part()).__name__ for part in parts if part()] == []
