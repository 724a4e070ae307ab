"""A full disk, a vanished folder, a locked file and a damaged cache: a sentence or a rebuild, and no loss."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from classmark.casebase import file, standings
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.domain.places import cache_folder, resource
from classmark.workflows.importing import import_files
from classmark.workflows.review.deciding import decide
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.searching import matching
from safety.damages import DAMAGES

posix = pytest.mark.skipif(
    os.name == "nt", reason="Windows has no size limits, and keeps open files in place"
)


def accept_next(workspace):
    decide(workspace, "nlm", [Decision(waiting(workspace, "nlm")[0], Action.ACCEPT, ("WG 370",))])


def decided(path):
    with opened(path) as workspace:
        assert workspace.base.value("PRAGMA integrity_check") == "ok"
        return len(standings.decisions(workspace.base, "nlm")), len(waiting(workspace, "nlm"))


def classmark(*arguments, size_limit=None):
    def limit():
        from resource import RLIMIT_FSIZE, setrlimit

        setrlimit(RLIMIT_FSIZE, (size_limit, size_limit))

    command = [sys.executable, "-B", "-m", "classmark", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit if size_limit else None)


@pytest.fixture
def base(tmp_path):
    """A case-base with one decision made and 43 records waiting."""
    path = tmp_path / "library" / "base.classmark"
    path.parent.mkdir()
    with opened(path, create=True) as workspace:
        import_files(workspace, [resource("sample", "records.csv")])
        accept_next(workspace)
    return path


@pytest.fixture
def large_file(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("id,title\n" + "".join(f"{n},Book {n}\n" for n in range(3000)))
    return path


def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(base, large_file):
    with opened(base) as workspace:
        workspace.base.rows("PRAGMA max_page_count = 1")
        with pytest.raises(ClassmarkError, match="disk is full"):
            import_files(workspace, [large_file])
        workspace.base.rows("PRAGMA max_page_count = 1000000")
        accept_next(workspace)
    assert decided(base) == (2, 42)


@posix
def test_a_disk_that_fills_while_an_import_is_saved(base, large_file):
    result = classmark("import", base, large_file, size_limit=base.stat().st_size + 20_000)
    assert result.returncode == 1
    assert "full" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert decided(base) == (1, 43)


@posix
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.mrc"])
def test_a_disk_that_fills_during_an_export_leaves_the_earlier_file(base, name):
    target = base.with_name(name)
    target.write_text("last week's export")
    with opened(base) as workspace:
        decide(workspace, "nlm", [Decision(i, Action.ACCEPT, ("WG 370",)) for i in waiting(workspace, "nlm")])
    result = classmark("export", base, target, size_limit=4000)
    assert result.returncode == 1
    assert "too large" in result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert target.read_text() == "last week's export"
    assert set(base.parent.iterdir()) == {base, target}
    assert decided(base) == (44, 0)
    # Nothing was marked as sent, and only the limit stood in the way.
    assert run_command(["export", str(base), str(target), "--new"]) == 0
    assert target.stat().st_size > 4000


@posix
def test_a_vanished_folder_is_named_and_what_is_open_can_still_be_saved(base, tmp_path):
    with opened(base) as workspace:
        shutil.rmtree(base.parent)
        with pytest.raises(ClassmarkError, match=r"missing|moved"):
            accept_next(workspace)
        workspace.save_copy(tmp_path / "rescued.classmark")
    assert decided(tmp_path / "rescued.classmark") == (1, 43)


@posix
def test_a_folder_that_comes_back_is_used_again(base, tmp_path):
    with opened(base) as workspace:
        away = base.parent.rename(tmp_path / "away")
        with pytest.raises(ClassmarkError, match=r"missing|moved"):
            accept_next(workspace)
        away.rename(base.parent)
        accept_next(workspace)
    assert decided(base) == (2, 42)


@posix
def test_no_decision_goes_to_a_file_that_a_sync_program_has_replaced(base, tmp_path):
    with opened(base) as workspace:
        shutil.copy(base, tmp_path / "synced").replace(base)
        with pytest.raises(ClassmarkError, match="moved"):
            accept_next(workspace)
    assert decided(base) == (1, 43)


def test_a_result_for_a_vanished_folder_is_refused(base, tmp_path, capsys):
    assert run_command(["export", str(base), str(tmp_path / "gone" / "out.csv")]) == 1
    assert "folder does not exist" in capsys.readouterr().err


@pytest.mark.parametrize("lock", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM state"])
def test_a_locked_file_is_named_and_work_goes_on_once_it_is_free(base, monkeypatch, lock):
    monkeypatch.setattr(file, "PATIENCE_SECONDS", 0.05)
    with opened(base) as workspace:
        with closing(sqlite3.connect(base, isolation_level=None)) as other:
            for statement in lock.split(";"):
                other.execute(statement).fetchall()
            with pytest.raises(ClassmarkError, match="busy in another window"):
                accept_next(workspace)
        accept_next(workspace)
    assert decided(base) == (2, 42)


@pytest.fixture
def answers(base, monkeypatch):
    """Gives what rests on the caches, suggestions and a search, from a newly opened case-base."""
    monkeypatch.setattr("classmark.workflows.workspace.engine_cache.FEWEST_CASES", 0)

    def ask():
        with opened(base) as workspace:
            advised = advise(workspace, "nlm", waiting(workspace, "nlm"), 3)
            return [advice for _, advice in advised], matching(workspace, "heart failure")

    return ask


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_cache_is_rebuilt_in_silence(base, answers, damage):
    before = answers()
    cached = [path for path in cache_folder().rglob("*") if path.is_file()]
    assert {path.relative_to(cache_folder()).parts[0] for path in cached} == {"engines", "search"}
    for path in cached:
        path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert answers() == before
    assert decided(base) == (1, 43)


def test_a_cache_folder_that_cannot_be_written_stops_nothing(answers):
    before = answers()
    shutil.rmtree(cache_folder())
    cache_folder().write_text("a file in the folder's place")
    assert answers() == before
