import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from classmark import __version__

ROOT = Path(__file__).resolve().parents[1]


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    wanted = {re.match(r"[\w-]+", line)[0].lower() for group in groups for line in group}
    pinned = {
        line.partition("==")[0]
        for line in (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    }
    assert wanted - pinned == set()


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_menu_entry_names_the_program_wherever_it_lies_and_can_be_removed(tmp_path):
    folder, data = tmp_path / "100% $mine" / "Classmark", tmp_path / "data"
    folder.mkdir(parents=True)
    (folder / "classmark.png").touch()
    script = shutil.copy(ROOT / "packaging" / "linux" / "add-to-menu.sh", folder)
    environment = os.environ | {"XDG_DATA_HOME": str(data)}
    subprocess.run(["sh", script], env=environment, check=True, capture_output=True)
    entry = data / "applications" / "classmark.desktop"
    assert rf'Exec="{tmp_path}/100%% \\$mine/Classmark/Classmark" %f' in entry.read_text().splitlines()
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", entry], check=True)
    if shutil.which("update-mime-database"):
        assert "application/x-classmark:*.classmark" in (data / "mime" / "globs2").read_text()
    subprocess.run(["sh", script, "--remove"], env=environment, check=True, capture_output=True)
    assert list(data.rglob("classmark.*")) == []


@pytest.mark.skipif(not shutil.which("makensis"), reason="NSIS is not installed")
def test_the_installer_compiles_without_a_warning(tmp_path, qapp):
    (tmp_path / "Classmark").mkdir()
    (tmp_path / "Classmark" / "Classmark.exe").write_bytes(b"MZ")
    icon = tmp_path / "classmark.ico"
    render_icon = runpy.run_path(ROOT / "packaging" / "icons.py")["render_icon"]
    render_icon(ROOT / "resources" / "icons" / "classmark.svg", icon)
    given = {
        "VERSION": __version__,
        "FOLDER": tmp_path / "Classmark",
        "ICON": icon,
        "OUTPUT": tmp_path / "made.exe",
    }
    script = ROOT / "packaging" / "windows" / "installer.nsi"
    subprocess.run(["makensis", "-V2", "-WX", *(f"-D{k}={v}" for k, v in given.items()), script], check=True)
    assert (tmp_path / "made.exe").read_bytes().startswith(b"MZ")
