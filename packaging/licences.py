"""The licences of whatever went into a build, gathered into one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

LICENCE_FILE = re.compile(r"(?i)^(licen[cs]e|copying|notice)")
QT_NOTE = """\
Qt and PySide6 are used under the LGPL, version 3, as shared libraries that you may replace.
Their sources, with the notices of the third-party code inside them, are at
https://download.qt.io/official_releases/."""


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _library(library: Distribution) -> tuple[str, str]:
    about = library.metadata
    named = [line for line in about.get_all("Classifier", []) if line.startswith("License ::")]
    texts = [about.get("License-Expression") or about.get("License") or "\n".join(named)]
    for file in library.files or ():
        if (LICENCE_FILE.match(file.name) or "licenses" in file.parts) and file.suffix not in (".py", ".pyc"):
            texts.append(_read(Path(file.locate())))
    return f"{library.name} {library.version}", "\n\n".join(dict.fromkeys(texts))


def _system_libraries(files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Libraries taken from the building machine, where that is Debian or one of its kin."""
    patterns = [
        f"*/{file.name}" for file in files if file.is_relative_to("/usr/lib") or file.is_relative_to("/lib")
    ]
    if not patterns or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    referred = set()
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        notice = Path("/usr/share/doc", package, "copyright")
        if notice.is_file():
            text = _read(notice)
            referred.update(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))
            yield package, text
    yield from ((name, _read(Path(name))) for name in sorted(referred) if Path(name).is_file())


def third_party_licences(sources: Iterable[str], knowledge: str) -> str:
    """`sources` are the files that the build was made from, and `knowledge` the credits of its data."""
    bundled = {Path(source) for source in sources}
    # PyInstaller's launcher is part of each program.
    sections = sorted(
        _library(library)
        for library in distributions()
        if library.name != "classmark"
        and (
            library.name == "pyinstaller"
            or any(Path(file.locate()) in bundled for file in library.files or ())
        )
    )
    sections.insert(0, ("Knowledge", knowledge))
    fonts = Path(__file__).parents[1] / "resources" / "shelving" / "DejaVu-LICENSE.txt"
    sections.append(("DejaVu fonts", _read(fonts)))
    qt = sorted(Path(__file__).with_name("qt-licence").iterdir(), reverse=True)
    sections.append(("Qt", "\n\n".join([QT_NOTE, *map(_read, qt)])))
    places = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    python = next(
        (_read(path) for path in places if path.is_file()), "https://docs.python.org/3/license.html"
    )
    sections.append((f"Python {sys.version.split()[0]}", python))
    sections += _system_libraries(bundled)
    rule = "=" * 100
    return "Classmark includes the following data and software.\n\n" + "".join(
        f"{rule}\n{name}\n{rule}\n{text.strip()}\n\n" for name, text in sections
    )
