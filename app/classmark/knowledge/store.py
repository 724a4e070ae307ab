"""Installed knowledge: a folder of files for each kind, and a small manifest that names the folder.

An install fills a new folder and then replaces the manifest, so that it happens whole or not at all,
and a program that has the earlier files open is not disturbed. The packaged program carries a second such
folder, which is only read.
"""

import json
import shutil
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.places import data_folder, resource
from classmark.formats.writing import own_file, replacing

NAMES = ("nlm", "mesh", "encoder", "wikipedia")
# Raised when the files' layout or the word hashes change: older installs then count as absent.
LAYOUT = 1
_ABANDONED_AFTER = 24 * 3600


@dataclass(frozen=True, slots=True)
class Built:
    """What a builder says of the files that it wrote."""

    version: str
    # "30,764 descriptors"
    contents: str
    figures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Installed:
    name: str
    version: str
    contents: str
    figures: dict[str, float]
    files: list[str]
    date: str
    size: int
    stamp: str
    layout: int = LAYOUT
    # Whether it came inside the program.
    packaged: bool = False

    @property
    def folder(self) -> Path:
        return root(self.packaged) / self.stamp


def root(packaged: bool = False) -> Path:
    return resource("knowledge") if packaged else data_folder() / "knowledge"


def _manifest(name: str, packaged: bool = False) -> Installed | None:
    try:
        entry = Installed(**json.loads((root(packaged) / f"{name}.json").read_bytes()), packaged=packaged)
    except (OSError, ValueError, TypeError):
        return None
    return entry if entry.layout == LAYOUT and entry.folder.is_dir() else None


def installed(name: str) -> Installed | None:
    return _installed_in(str(root()), name)


def _installed_in(folder: str, name: str) -> Installed | None:
    """Asked many times for each decision, so a manifest is read only when it has been replaced."""
    try:
        status = Path(folder, f"{name}.json").stat()
    except OSError:
        return _chosen(folder, name, ())
    return _chosen(folder, name, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=2 * len(NAMES))
def _chosen(_folder: str, name: str, _manifest_status: tuple[int, ...]) -> Installed | None:
    """The user's own, unless the program brings one that is newer and of no earlier edition."""
    own, packaged = _manifest(name), _manifest(name, packaged=True)
    if not own or not packaged:
        return own or packaged
    # What the user made from a table of their own is no edition of the packaged file, and stays.
    same_kind = own.version and packaged.version
    superseded = same_kind and own.date < packaged.date and own.version <= packaged.version
    return packaged if superseded else own


def is_partial(name: str, folder: Path) -> bool:
    """Whether it is a MeSH that was installed without class numbers, whole scope notes and qualifiers."""
    return name == "mesh" and not (folder / "class-numbers.indptr.npy").exists()


def stamp() -> str:
    """Changes whenever any knowledge is installed or removed: for cache keys."""
    folder = str(root())
    return " ".join(entry.stamp for name in NAMES if (entry := _installed_in(folder, name)))


def install(name: str, files: Sequence[Path], build: Callable[[Path], Built]) -> Installed:
    """Let `build` fill a new folder, and make that the installed one."""
    folder = root() / f"{name}-{uuid.uuid4().hex[:12]}"
    try:
        folder.mkdir(parents=True)
        built = build(folder)
        entry = Installed(
            name=name,
            **asdict(built),
            files=[path.name for path in files],
            date=date.today().isoformat(),
            size=sum(path.stat().st_size for path in folder.iterdir()),
            stamp=folder.name,
        )
        earlier = _manifest(name)
        with replacing(own_file(root() / f"{name}.json")) as draft:
            facts = {key: value for key, value in asdict(entry).items() if key != "packaged"}
            draft.write_text(json.dumps(facts, indent=1), encoding="utf-8")
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise ClassmarkError(f"{name} could not be installed: {error.strerror or error}.") from error
        raise
    _sweep(name, earlier)
    return entry


def remove(name: str) -> bool:
    """Whether there was anything to remove."""
    earlier = _manifest(name)
    try:
        (root() / f"{name}.json").unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise ClassmarkError(f"{name} could not be removed: {error.strerror}.") from error
    _sweep(name, earlier)
    return True


def _sweep(name: str, earlier: Installed | None) -> None:
    if earlier:
        shutil.rmtree(earlier.folder, ignore_errors=True)
    tidy(name)


def tidy(name: str) -> None:
    """Delete what a killed install left, or what Windows kept because it was still open."""
    manifest = root() / f"{name}.json"
    with suppress(OSError):
        in_use = manifest.read_bytes() if manifest.exists() else b""
        for folder in root().glob(f"{name}-*"):
            # A young folder may be another window's install in progress.
            if folder.name.encode() not in in_use and time.time() - folder.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(folder, ignore_errors=True)
