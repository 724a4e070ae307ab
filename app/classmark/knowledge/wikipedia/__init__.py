"""Wikipedia's articles as concepts: reading dumps, their link statistics, and the annotator."""

from functools import lru_cache
from pathlib import Path

from classmark.knowledge import store
from classmark.knowledge.arrays import ArrayFolder
from classmark.knowledge.wikipedia.vocabulary import Wikipedia

__all__ = ["Wikipedia", "open_wikipedia"]


def open_wikipedia() -> Wikipedia | None:
    entry = store.installed("wikipedia")
    return _open(entry.folder) if entry else None


@lru_cache(maxsize=1)
def _open(folder: Path) -> Wikipedia:
    return Wikipedia(ArrayFolder(folder))
