"""A fresh install of the frozen program: its size, how soon its window is up, and its first suggestion.

python run.py build && xvfb-run -a .venv/bin/python tests/benchmarks/packaged.py [DIST]
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from classmark.casebase import file

RUNS = 5
TITLE = "Heart failure in clinical practice"


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout.split()


def until(condition, what):
    deadline = time.perf_counter() + 60
    while not (found := condition()):
        if time.perf_counter() > deadline:
            sys.exit(f"Waited in vain for {what}.")
        time.sleep(0.03)
    return found


@contextmanager
def started(*command):
    """With a profile of its own, as after installing. Gives a function that lists the program's windows."""
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env=os.environ | {"CLASSMARK_HOME": home}) as program,
    ):
        try:
            yield lambda: xdotool("search", "--onlyvisible", "--pid", program.pid)
        finally:
            program.kill()


def help_seconds(*command):
    start = time.perf_counter()
    subprocess.run([*command, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def window_seconds(program):
    start = time.perf_counter()
    with started(program) as windows:
        until(windows, "the window")
        return time.perf_counter() - start


def suggestion_seconds(program):
    """From a title's last key until its suggestion has been accepted, which is later than it is shown.

    The title is typed at once into a new case-base, so no work can hide behind the typing.
    """

    def accepted():
        xdotool("windowfocus", windows()[-1], "key", "Return")
        time.sleep(0.05)
        with closing(sqlite3.connect(base)) as connection:
            return connection.execute("SELECT classes FROM decisions").fetchone()

    def form():
        xdotool("windowfocus", main, "key", "ctrl+d")
        time.sleep(0.2)
        return set(windows()) - {main}

    with tempfile.TemporaryDirectory() as folder:
        file.create(base := Path(folder, "new.classmark"))
        with started(program, base) as windows:
            main = until(lambda: xdotool("search", "--onlyvisible", "--name", "^new"), "the case-base")[0]
            xdotool("windowfocus", "--sync", *until(form, "the form"), "sleep", 0.1, "key", "Tab")
            xdotool("type", "--delay", 5, TITLE)
            start = time.perf_counter()
            xdotool("key", "Return")
            until(lambda: windows() == [main], "the form to close")
            (classes,) = until(accepted, "a suggestion")
            assert classes == "WG 370", classes
            return time.perf_counter() - start


def report(name, target, measure, *command):
    times = [measure(*command) for _ in range(RUNS)]
    print(f"{name}: median {median(times):.2f} s, first {times[0]:.2f} s, worst {max(times):.2f} s", end="")
    print(f" (target {target} s)", flush=True)


def main():
    dist = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "dist"
    folder = dist / "Classmark"
    for packed in sorted(dist.glob("Classmark-*")):
        print(f"{packed.name}: {packed.stat().st_size / 1e6:.0f} MB (target 260 MB)")
    print(f"unpacked: {sum(path.lstat().st_size for path in folder.rglob('*')) / 1e6:.0f} MB")
    report("window", 1.5, window_seconds, folder / "Classmark")
    report("a typed title's first suggestion", 3, suggestion_seconds, folder / "Classmark")
    report("frozen --help", 0.3, help_seconds, folder / "classmark-cli")
    report("installed --help", 0.3, help_seconds, sys.executable, "-m", "classmark")


if __name__ == "__main__":
    main()
