"""Installing and removing knowledge. Downloads come from a server of the test's own, on loopback."""

import hashlib
import os
import shutil
import threading
from dataclasses import replace
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from classmark.cli.main import run_command
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.knowledge import store
from classmark.knowledge.mesh import open_mesh
from classmark.knowledge.sources import SOURCES
from classmark.knowledge.wikipedia import build, corpus
from classmark.workflows.library import knowledge
from wikis import DESCRIPTORS, write_dump, write_mesh, write_zim


def state():
    """What is installed, apart from a download that may go on."""
    return sorted(p.name for p in store.root().iterdir() if "download" not in p.name), store.stamp()


@pytest.fixture
def served(monkeypatch):
    """Path -> (body, headers) or an error's number. Every source is pointed at this server."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = answers.get(self.path, 404)
            if isinstance(answer, int):
                return self.send_error(answer)
            body, headers = answer
            if self.headers["Range"] and self.headers["If-Range"] == headers.get("Last-Modified"):
                start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
                headers = headers | {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
                body = body[start:]
            self.send_response(206 if "Content-Range" in headers else 200)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, source in SOURCES.items():
        address = f"http://127.0.0.1:{server.server_port}/{source.address.rpartition('/')[2]}"
        monkeypatch.setitem(SOURCES, name, replace(source, address=address))
    yield answers
    server.shutdown()
    server.server_close()


THIS_YEAR = f"/desc{date.today().year}.gz"


def test_a_new_install_replaces_the_old_which_stays_readable(with_mesh, tmp_path):
    earlier, stamp = open_mesh(), store.stamp()
    knowledge.add("mesh", [write_mesh(tmp_path / "few.xml", DESCRIPTORS[:2])])
    assert (len(earlier), len(open_mesh())) == (12, 2)
    assert earlier.find(["tumor"]).concepts.tolist() == [6]
    assert store.stamp() != stamp


def test_a_cancellation_at_any_report_leaves_the_earlier_state(with_mesh, mesh_file):
    reports = []
    knowledge.add("mesh", [mesh_file], lambda *report: reports.append(report))
    before = state()
    for last in range(len(reports)):
        left = iter(range(last))

        def cancel(*_, left=left):
            if next(left, None) is None:
                raise CancelledError

        with pytest.raises(CancelledError):
            knowledge.add("mesh", [mesh_file], cancel)
        assert state() == before


@pytest.mark.parametrize("name", knowledge.NAMES)
@pytest.mark.parametrize(
    "content", [b"", b"%PDF-1.7\n\xff\xfe\0", b"<html><body>Sign in</body></html>", b"BZh9 no"]
)
def test_a_file_of_another_kind_is_named_and_changes_nothing(with_mesh, tmp_path, name, content):
    before, path = state(), tmp_path / "wrong.xml"
    path.write_bytes(content)
    with pytest.raises(ClassmarkError, match=r"wrong\.xml"):
        knowledge.add(name, [path])
    assert state() == before


@pytest.mark.parametrize(("module", "limit"), [(build, "MOST_BYTES"), (corpus, "MOST_LINKS")])
def test_a_wikipedia_past_the_limits_is_refused(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(ClassmarkError, match="choose a selection"):
        knowledge.add("wikipedia", [write_dump(tmp_path / "a.xml", [("A", "[[b]] [[c]]")])])


def test_damaged_files_are_reported_and_can_be_removed(with_mesh):
    (with_mesh.folder / "names.indices.npy").write_bytes(b"\0")
    with pytest.raises(ClassmarkError, match="install it again or remove it"):
        open_mesh()
    knowledge.remove("mesh")
    assert open_mesh() is None
    assert state() == ([], "")


def test_only_what_was_abandoned_long_ago_is_tidied_away(with_mesh):
    old, young = store.root() / "mesh-killed", store.root() / "mesh-under-way"
    old.mkdir()
    young.mkdir()
    for folder in (old, with_mesh.folder):
        os.utime(folder, (0, 0))
    knowledge.statuses()
    assert [folder.exists() for folder in (old, young, with_mesh.folder)] == [False, True, True]


def test_mesh_falls_back_on_last_years_file(served, mesh_file):
    served[f"/desc{date.today().year - 1}.gz"] = mesh_file.read_bytes(), {}
    reports = []
    entry = knowledge.get("mesh", lambda *report: reports.append(report))
    assert entry.version == str(date.today().year - 1)
    assert ("Downloading", mesh_file.stat().st_size, mesh_file.stat().st_size) in reports
    assert state()[0] == [entry.stamp, "mesh.json"]


def test_the_newest_medicine_file_in_kiwixs_folder_is_taken(served, tmp_path):
    names = [
        f"wikipedia_en_{part}.zim"
        for part in ("medicine_nopic_2026-04a", "medicine_nopic_2026-04", "zoo_2027-01")
    ]
    served["/"] = "".join(f'<a href="{name}">' for name in names).encode(), {"Content-Type": "text/html"}
    served[f"/{names[0]}"] = write_zim(tmp_path / "a.zim", {"A": '<p><a href="B">b</a></p>'}).read_bytes(), {}
    assert knowledge.get("wikipedia").files == names[:1]


def test_a_checksum_is_checked(served, mesh_file, monkeypatch):
    body = mesh_file.read_bytes()
    monkeypatch.setitem(SOURCES, "mesh", replace(SOURCES["mesh"], sha256=hashlib.sha256(body).hexdigest()))
    served[THIS_YEAR] = body, {}
    installed = knowledge.get("mesh")
    served[THIS_YEAR] = body.replace(b"Heart", b"Liver"), {}
    with pytest.raises(ClassmarkError, match="checksum"):
        knowledge.get("mesh")
    assert store.installed("mesh") == installed


def test_the_schedules_checksum_is_that_of_the_published_file(served, shared_data):
    served["/lcc_callnums.json"] = (shared_data / "knowledge" / "lcc_callnums.json").read_bytes(), {}
    assert knowledge.get("nlm").contents.endswith("classes")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (503, "error 503"),
        (404, "does not offer MeSH"),
        ((b"<html>Sign in", {"Content-Type": "text/html"}), "does not offer MeSH"),
        ((b"<Descr", {"Content-Length": 9000}), "connection was lost"),
        ((b"<Descr", {"Content-Length": 90_000_000}), "far larger"),
    ],
)
def test_a_failed_download_says_why_and_changes_nothing(served, with_mesh, answer, message):
    before, served[THIS_YEAR] = state(), answer
    with pytest.raises(ClassmarkError, match=message):
        knowledge.get("mesh")
    assert state() == before


@pytest.mark.parametrize("changed", [False, True])
def test_a_broken_download_goes_on_unless_the_file_has_changed(served, mesh_file, changed):
    body, half = mesh_file.read_bytes(), mesh_file.stat().st_size // 2
    served[THIS_YEAR] = body[:half], {"Content-Length": len(body), "Last-Modified": "Monday"}
    with pytest.raises(ClassmarkError, match="connection was lost"):
        knowledge.get("mesh")
    # The first half now reads otherwise, which shows whether it is fetched again.
    body = body.replace(b"Cardiovascular Diseases", b"Cardiovascular Ailments", 1)
    served[THIS_YEAR] = body, {"Last-Modified": "Tuesday" if changed else "Monday"}
    assert knowledge.get("mesh").contents == "12 descriptors"
    assert open_mesh().names[0] == ("Cardiovascular Ailments" if changed else "Cardiovascular Diseases")
    assert not list(store.root().glob("*download"))


@pytest.fixture
def packaged(with_mesh, tmp_path, monkeypatch):
    """MeSH 2026 inside the program, and none of the user's."""
    shutil.move(store.root(), tmp_path / "knowledge")
    monkeypatch.setattr(store, "resource", tmp_path.joinpath)


def test_knowledge_inside_the_program_serves_and_cannot_be_removed(packaged, tmp_path):
    assert len(open_mesh()) == 12
    knowledge.add("mesh", [write_mesh(tmp_path / "desc2027.xml", DESCRIPTORS[:2])])
    assert len(open_mesh()) == 2
    knowledge.remove("mesh")
    assert len(open_mesh()) == 12
    with pytest.raises(ClassmarkError, match="part of the program"):
        knowledge.remove("mesh")


@pytest.mark.parametrize(("edition", "descriptors"), [(2025, 12), (2027, 2)])
def test_a_new_program_supersedes_only_an_earlier_edition(packaged, tmp_path, edition, descriptors):
    own = knowledge.add("mesh", [write_mesh(tmp_path / f"desc{edition}.xml", DESCRIPTORS[:2])])
    manifest = store.root() / "mesh.json"
    manifest.write_bytes(manifest.read_bytes().replace(own.date.encode(), b"2001-01-01"))
    assert len(open_mesh()) == descriptors


def test_a_mesh_without_class_numbers_still_serves_and_asks_to_be_installed_again(with_mesh, capsys):
    for path in with_mesh.folder.iterdir():
        if path.name.startswith(("class-numbers", "scope-notes", "qualifier")):
            path.unlink()
    mesh = open_mesh()
    assert (mesh.look_up(["tumor"])[0], mesh.class_number(6), mesh.qualifiers(6)) == (6, "", [])
    assert mesh.scope_note(6) == "About Neoplasms."
    run_command(["knowledge", "list"])
    assert "Install it again" in capsys.readouterr().out


def test_a_cancelled_download_installs_nothing(served, mesh_file):
    def cancel(stage, done, total):
        if stage == "Downloading":
            raise CancelledError

    served[THIS_YEAR] = mesh_file.read_bytes(), {}
    with pytest.raises(CancelledError):
        knowledge.get("mesh", cancel)
    assert state() == ([], "")


def test_the_command_adds_lists_and_removes(mesh_file, capsys):
    assert not run_command(["knowledge", "add", "mesh", str(mesh_file)])
    assert not run_command(["knowledge", "list"])
    listing = capsys.readouterr().out
    assert "12 descriptors" in listing
    assert "Version: 2026 (desc2026.xml)" in listing
    assert "`classmark knowledge get nlm`" in listing
    assert not run_command(["knowledge", "remove", "mesh"])
    assert run_command(["knowledge", "remove", "mesh"])
    assert "mesh is not installed" in capsys.readouterr().err
