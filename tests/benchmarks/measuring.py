"""What the benchmarks share: the public sets, and commands timed in processes of their own."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from classmark.domain.places import data_folder

SHARED = Path(__file__).resolve().parents[3] / "shared"
SETS = SHARED / "data" / "sets"
KNOWLEDGE = data_folder() / "knowledge"
# The sets whose classes are those of a built-in scheme.
BUILT_IN = {"medline": "mesh-headings"}
# A process inherits its parent's peak memory, so each is started by a small one.
WATCHER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    said: str = ""

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def together(runs):
    runs = list(runs)
    return Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))


def measured(*command):
    """Wall time and peak memory."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-Sc", WATCHER, *map(str, command)], capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")
    said, _, peak = done.stdout.strip().rpartition("\n")
    return Run(seconds, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, said)


def classmark(*arguments):
    return measured(sys.executable, "-m", "classmark", *arguments)


@contextmanager
def fresh_home(names=("nlm", "mesh", "wikipedia")):
    """A CLASSMARK_HOME with no cache, and with these of the user's installed knowledge."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLASSMARK_HOME"] = folder
        Path(folder, "knowledge").mkdir()
        for name in names:
            if not (parts := list(KNOWLEDGE.glob(f"{name}*"))):
                sys.exit(f"Install {name} first: classmark knowledge add {name} FILE...")
            for part in parts:
                Path(folder, "knowledge", part.name).symlink_to(part.resolve())
        yield Path(folder)


def rows_of(name, part):
    with (SETS / name / f"{part}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    rows = iter(rows)
    first = next(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, first)
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def files_of(name):
    """A document set's two tables, or a term set's corpus."""
    parts = ("train.csv", "test.csv", "corpus.pubtator")
    return [path for part in parts if (path := SETS / name / part).exists()]


def whole_job(name, folder, *options, files=None):
    """`scheme`, `import` and `suggest` on a new case-base, which leave set.classmark and set.csv."""
    base = folder / "set.classmark"
    scheme = BUILT_IN.get(name, name)
    return [
        *([] if name in BUILT_IN else [classmark("scheme", base, name, SETS / name / "classes.csv")]),
        classmark("import", base, *(files or files_of(name)), "--scheme", scheme),
        classmark("suggest", base, "--output", folder / "set.csv", "--top", 10, *options),
    ]


def score(name, suggestions):
    return json.loads(
        measured(sys.executable, SHARED / "bench" / "score.py", SETS / name / "gold.csv", suggestions).said
    )
