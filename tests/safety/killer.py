"""Kills a working process at random moments, and checks the case-base after each: killer.py JOB KILLS FOLDER.

It is a program of its own because it forks, which is quick, and safe only without Qt's or numba's threads.
The worker never finishes, so every kill interrupts it however fast the machine is.
"""

import os
import random
import shutil
import signal
import sys
import time
import traceback
from itertools import count
from pathlib import Path

from classmark.casebase import file, standings
from classmark.casebase.schema import migrations
from classmark.domain.cases import Action, Decision, Origin
from classmark.workflows.importing import import_files
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import waiting
from classmark.workflows.workspace import opened

ROWS = 150
EARLIER = 20


def class_of(number):
    return f"WG {100 + number % 40}"


def write_records(path, batch, classified):
    rows = (f"{batch}-{n},Book {n} of {batch},{class_of(n) if classified else ''}\n" for n in range(ROWS))
    path.write_text("id,title,class\n" + "".join(rows))
    return path


def accept(workspace, items):
    decide(workspace, "nlm", [Decision(item, Action.ACCEPT, (class_of(item),)) for item in items])


def reviewed(workspace):
    cases = standings.cases(workspace.base, "nlm")
    return {case.item.id: case.classes for case in cases if case.origin is Origin.REVIEWED}


class Imports:
    def work(self, path, confirm):
        with opened(path) as workspace:
            for batch in count():
                import_files(workspace, [write_records(path.with_name("in.csv"), batch, True)], "nlm")
                confirm()

    def check(self, workspace, confirmed):
        documents = workspace.base.value("SELECT count(*) FROM documents") - ROWS
        # The last step may have been stored without being confirmed, but never in part.
        assert documents in (confirmed * ROWS, (confirmed + 1) * ROWS), (documents, confirmed)
        assert len(standings.cases(workspace.base, "nlm")) == documents + EARLIER


class Acceptances:
    """By turns one item and five; when the queue runs out, they are decided again."""

    def step(self, number):
        return [self.queue[(number * 5 + n) % len(self.queue)] for n in range(5 if number % 2 else 1)]

    def work(self, path, confirm):
        with opened(path) as workspace:
            for number in count():
                accept(workspace, self.step(number))
                confirm()

    def check(self, workspace, confirmed):
        stored = [decision.item for decision in standings.decisions(workspace.base, "nlm")][EARLIER:]
        sure = [item for number in range(confirmed) for item in self.step(number)]
        assert sorted(stored) in (sorted(sure), sorted(sure + self.step(confirmed))), (stored, sure)
        now = reviewed(workspace)
        assert len(now) == EARLIER + len(set(stored))
        assert all(now[item] == (class_of(item),) for item in stored)


class Migrations:
    """To a format of the test's own, which rewrites a table and cannot be applied twice."""

    def __init__(self):
        self.old = file.FORMAT_VERSION

    def prepare(self):
        file.FORMAT_VERSION += 1

        @migrations()
        def next_format(db):
            db.execute(f"PRAGMA user_version = {file.FORMAT_VERSION}")
            db.execute("ALTER TABLE all_documents ADD COLUMN migrated INTEGER NOT NULL DEFAULT 0")
            for remainder in range(10):
                db.execute("UPDATE all_documents SET migrated = migrated + 1 WHERE id % 10 = ?", [remainder])

    def work(self, path, confirm):
        old = path.read_bytes()
        while True:
            with opened(path):
                confirm()
            path.with_name("old").write_bytes(old)
            path.with_name("old").replace(path)

    def check(self, workspace, confirmed):
        assert workspace.base.rows("SELECT DISTINCT migrated FROM all_documents") == [(1,)]
        (backup,) = workspace.path.parent.glob("*backup*")
        file.FORMAT_VERSION, new = self.old, file.FORMAT_VERSION
        with opened(backup) as saved:
            assert reviewed(saved) == reviewed(workspace)
        file.FORMAT_VERSION = new


def run_and_kill(job, path, chance):
    """How many steps the worker confirmed before it died."""
    reading, writing = os.pipe()
    if not (worker := os.fork()):
        try:
            job.work(path, lambda: os.write(writing, b"."))
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        # The first step's length is the measure for when, within the next two, to strike.
        start = time.monotonic()
        first = pipe.read(1)
        time.sleep(chance.uniform(0, 2 * (time.monotonic() - start)))
        os.kill(worker, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]) == -signal.SIGKILL, "the worker failed"
        return len(first + pipe.readall())


def main(name, kills, folder):
    job = {"imports": Imports, "acceptances": Acceptances, "migrations": Migrations}[name]()
    pristine = folder / "pristine.classmark"
    with opened(pristine, create=True) as workspace:
        import_files(workspace, [write_records(folder / "queue.csv", "queue", False)], "nlm")
        accept(workspace, waiting(workspace, "nlm")[:EARLIER])
        earlier, job.queue = reviewed(workspace), waiting(workspace, "nlm")
    assert len(earlier) == EARLIER
    if name == "migrations":
        job.prepare()
    chance, half_written = random.Random(name), 0
    for kill in range(kills):
        path = folder / str(kill) / "base.classmark"
        path.parent.mkdir()
        shutil.copy(pristine, path)
        confirmed = run_and_kill(job, path, chance)
        half_written += path.with_name("base.classmark-journal").exists()
        with opened(path) as workspace:
            assert workspace.base.value("PRAGMA integrity_check") == "ok"
            assert earlier.items() <= reviewed(workspace).items()
            job.check(workspace, confirmed)
            accept(workspace, job.queue[:1])
        shutil.rmtree(path.parent)
    print(kills, half_written)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
