"""How the Browse page answers on a large case-base: browser.py BASE.classmark (which is copied, not changed).

For each action: the time until its result is shown, and the CPU time of the window's thread's longest turn.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from PySide6.QtWidgets import QApplication

from classmark.ui import application
from driving import Driver


def timed(user, name, action):
    start, turn = time.perf_counter(), time.thread_time()
    action()
    longest, quiet = time.thread_time() - turn, 0
    while quiet < 3:
        turn = time.thread_time()
        QApplication.processEvents()
        longest = max(longest, time.thread_time() - turn)
        quiet = 0 if user.desk.jobs else quiet + 1
        time.sleep(0.001)
    print(
        f"{name:<32}{time.perf_counter() - start:7.2f} s   longest turn {1000 * longest:4.0f} ms", flush=True
    )


def main(base):
    QApplication([])
    application.share_interpreter()
    user = Driver()
    user.open(base)
    timed(user, "open the page", lambda: user.desk.go("browse"))
    page = user.window.area.page("browse")
    print(f"{len(page.rows.keys):,} cases")
    bar = page.table.verticalScrollBar()
    timed(user, "scroll to the middle", lambda: bar.setValue(bar.maximum() // 2))
    timed(user, "select a case", lambda: page.table.select(bar.value() + 3))
    timed(user, "retire it", page.retire_button.click)
    timed(user, "select all", page.table.selectAll)
    timed(user, "show a branch", lambda: page.tree.setCurrentIndex(page.tree.nodes.index(1, 0)))
    timed(user, "show all again", lambda: page.tree.setCurrentIndex(page.tree.nodes.index(0, 0)))
    for name, words in (("first search, which indexes", "heart"), ("second search", "liver disease")):
        page.search.blockSignals(True)
        page.search.setText(words)
        page.search.blockSignals(False)
        timed(user, name, lambda words=words: page.search.searched.emit(words))
    user.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CLASSMARK_HOME"] = home
        main(Path(shutil.copy(sys.argv[1], home)))
