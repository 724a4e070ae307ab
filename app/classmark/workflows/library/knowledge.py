"""Listing, installing and removing knowledge. It belongs to the user, and to no case-base."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.knowledge import store
from classmark.knowledge.sources import SOURCES, Source
from classmark.knowledge.store import Built, Installed

__all__ = ["NAMES", "PARTIAL", "SMALL", "SOURCES", "Status", "add", "get", "remove", "size_text", "statuses"]

NAMES = store.NAMES
# What the first start offers.
SMALL = ("nlm", "mesh", "encoder")
PARTIAL = "This install lacks NLM's class numbers and the whole scope notes. Install it again to get them."


@dataclass(frozen=True, slots=True)
class Status:
    """A kind of knowledge, and what is installed of it."""

    source: Source
    installed: Installed | None

    @property
    def version(self) -> str:
        """The edition where its files tell, and always the files' names."""
        if not self.installed:
            return ""
        files = self.installed.files
        names = ", ".join(files[:2]) + (", …" if len(files) > 2 else "")
        return f"{self.installed.version} ({names})" if self.installed.version else names

    @property
    def partial(self) -> bool:
        return bool(self.installed and store.is_partial(self.installed.name, self.installed.folder))


def statuses() -> list[Status]:
    for name in NAMES:
        store.tidy(name)
    return [Status(SOURCES[name], store.installed(name)) for name in NAMES]


def size_text(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB".replace(".0", "")
    return f"{size / 1e6:.0f} MB" if size >= 9e5 else f"{max(size / 1e3, 1):.0f} kB"


def add(name: str, files: Sequence[Path], progress: Progress = silent) -> Installed:
    """Install from files, in place of what was there. A failure or a cancellation changes nothing."""
    for path in files:
        if not path.is_file() and not (path.is_dir() and not SOURCES[name].patterns):
            raise ClassmarkError(
                f"{path} is a folder, not a file." if path.is_dir() else f"{path} does not exist."
            )
    build = _builder(name)

    def fill(folder: Path) -> Built:
        built = build(files, folder, progress)
        progress("Finishing", 0, 0)  # The last chance to cancel.
        return built

    return store.install(name, files, fill)


def get(name: str, progress: Progress = silent) -> Installed:
    """Download the published file and install it. What a broken download got is kept for the next."""
    from classmark.knowledge.download import download

    folder = store.root() / f"{name}-download"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # So that it does not count as abandoned.
    except OSError as error:
        raise ClassmarkError(f"{store.root()} cannot be written: {error.strerror}.") from error
    files = download(SOURCES[name], folder, progress)
    try:
        return add(name, files, progress)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove(name: str) -> None:
    if not store.remove(name):
        state = (
            "is part of the program, and cannot be removed" if store.installed(name) else "is not installed"
        )
        raise ClassmarkError(f"{name} {state}.")


def _builder(name: str) -> Callable[[Sequence[Path], Path, Progress], Built]:
    if name == "nlm":
        from classmark.knowledge.schedule_build import build
    elif name == "mesh":
        from classmark.knowledge.mesh_build import build
    elif name == "encoder":
        from classmark.knowledge.encoder_build import build
    else:
        from classmark.knowledge.wikipedia.build import build
    return build
