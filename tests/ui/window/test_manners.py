"""The start screen, files, schemes, preferences and errors."""

import os
import subprocess
import sys
import threading
from collections import Counter

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from classmark.casebase import standings
from classmark.ui import crash, files, settings, theme
from classmark.ui.actions import ENTRIES
from classmark.ui.widgets import LazyTable, TableView
from classmark.workflows.sample import is_sample
from classmark.workflows.workspace import opened


@pytest.fixture
def save_as(monkeypatch):
    return lambda path: monkeypatch.setattr(files, "choose_save_path", lambda *_, **__: path)


def test_enter_at_the_first_start_adds_a_book_to_a_new_case_base(user, save_as, tmp_path):
    save_as(tmp_path / "new.classmark")
    user.press("Return")
    assert user.desk.path == tmp_path / "new.classmark" and user.dialog.windowTitle() == "Add a book"


def test_the_start_screen_opens_the_sample(user):
    user.click(user.window.centralWidget().cards["sample"])
    assert is_sample(user.desk.path)
    assert user.review.sheet.candidates


def test_a_new_case_base_says_what_to_do_and_is_remembered(user, save_as, tmp_path):
    save_as(tmp_path / "new.classmark")
    user.press("Ctrl+N")
    assert "Start with" in user.review.work.empty.title.text()
    user.press("Ctrl+W")
    assert user.window.area is None
    user.press("Return")
    assert user.desk.path == tmp_path / "new.classmark"


def test_new_never_replaces_a_file(user, save_as, tmp_path):
    (tmp_path / "old.classmark").write_text("months of work")
    save_as(tmp_path / "old.classmark")
    user.press("Ctrl+N")
    assert "exists already" in str(user.errors.pop())
    assert (tmp_path / "old.classmark").read_text() == "months of work"


def test_a_file_that_is_no_case_base_leaves_the_open_one_working(at_sample, tmp_path):
    (tmp_path / "other.classmark").write_text("no database at all, whatever its name may say" * 9)
    at_sample.drop(tmp_path / "other.classmark")
    assert "not a Classmark case-base" in str(at_sample.errors.pop())
    at_sample.press("Return", "Return")
    assert at_sample.review.queue.progress.text().startswith("1 of")


def test_save_a_copy_holds_the_decisions_under_the_curators_name(at_sample, save_as, tmp_path):
    at_sample.press("Ctrl+,")
    at_sample.type("A. Curator")
    at_sample.press("Return", "Return")
    save_as(tmp_path / "copy.classmark")
    at_sample.press("Ctrl+Shift+S")
    with opened(tmp_path / "copy.classmark") as copy:
        assert [d.curator for d in standings.decisions(copy.base, "nlm")] == ["A. Curator"]


def test_a_decision_made_just_before_quitting_is_stored(at_sample):
    path = at_sample.desk.path
    at_sample.press("Return", wait=False)
    at_sample.window.close()
    with opened(path) as workspace:
        assert len(standings.decisions(workspace.base, "nlm")) == 1


def test_a_scheme_is_loaded_edited_and_narrowed(at_sample, tmp_path):
    user = at_sample
    (tmp_path / "own.csv").write_text("id,label,parent\nA,Anatomy,\nA1,Bones,A\nB,Drugs,\n")
    user.trigger("schemes")
    dialog = user.dialog
    dialog.load_file("own", tmp_path / "own.csv")
    user.settle()
    assert [node.class_id for node in dialog.table.rows] == ["A", "A1", "B"]
    user.click(dialog.narrow)
    user.click(dialog.new)
    user.settle()
    user.type("A2")
    user.press("Tab")
    user.type("Muscles")
    assert user.dialog.above.text() == ""
    user.press("Tab")
    user.type("A")
    user.press("Return")
    scheme = user.ask(lambda workspace: workspace.scheme("own"))
    assert (scheme.classes["A2"].parent, scheme.classes["A2"].label) == ("A", "Muscles")
    assert scheme.offers("A2") and not scheme.offers("B")


def test_long_work_shows_progress_and_is_cancelled(at_sample, qtbot):
    stop = threading.Event()

    def work(workspace, progress):
        while not stop.wait(0.01):
            progress("Counting", 1, 2)

    at_sample.desk.run("Working", work)
    bar = at_sample.window.status.job_bar
    try:
        qtbot.waitUntil(bar.isVisible)
        at_sample.click(bar.cancel_button)
    finally:
        stop.set()
    assert at_sample.window.status.message.text() == "Cancelled; nothing was changed."


def test_an_unexpected_error_is_shown_copied_and_logged(at_sample):
    at_sample.desk.ask(lambda workspace: 1 // 0, print)
    at_sample.settle()
    assert isinstance(at_sample.errors.pop(), ZeroDivisionError)
    at_sample.click(at_sample.dialog.copy)
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in crash.log_path().read_text()


def test_theme_and_text_size_change_and_are_remembered(user):
    size = theme.font().pointSizeF()
    user.trigger("larger")
    assert settings.FONT_SIZE.get() == theme.font().pointSizeF() == round(size) + 1
    user.trigger("preferences")
    user.choose(user.dialog.look, "dark")
    user.press("Return")
    assert user.window.grab().toImage().pixelColor(3, 400) == QColor(theme.DARK.window)


@pytest.mark.parametrize("shades", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(shades):
    def luminance(name):
        channels = QColor(getattr(shades, name)).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [
        (ink, ground)
        for ink in ("text", "muted")
        for ground in ("surface", "window", "raised", "accent_soft")
    ]
    for ink in ("accent", "good", "warning", "danger", "info"):
        pairs += [(ink, "surface"), (ink, f"{ink}_soft")]
    for pair in [*pairs, ("on_accent", "accent")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_no_key_is_bound_twice(qapp):
    keys = Counter(keys.toString() for entry in ENTRIES.values() for keys in entry.sequences())
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_long_table_reads_only_the_rows_in_sight(at_sample, qtbot):
    read = []
    model = LazyTable(at_sample.desk, ["n"], lambda number: [str(number)])
    view = TableView("Numbers", model)
    qtbot.addWidget(view)
    model.set_keys(range(500_000), lambda workspace, keys: read.extend(keys) or keys)
    view.show()
    view.select(499_999)
    qtbot.waitUntil(lambda: model.index(499_999, 0).data() == "499999")
    assert len(read) <= 300


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_the_command_line_is_shown():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, "-m", "classmark"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "no display" in done.stderr and "classmark import" in done.stderr
