"""A table of cancelled class numbers and their successors."""

import re
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.formats.registry import read_table

_OLD = re.compile(r"cancel|\bold\b|former|\bfrom\b|gestrichen|\balte?\b|^(id|class|number|notation)$", re.I)
_NEW = re.compile(r"success|\bnew\b|replace|\bto\b|\bnow\b|nachfolg|\bneue?\b", re.I)
_BETWEEN = re.compile(r"\s*(?:[|;,\n]|\b(?:and|or|und|oder)\b)\s*")


def read_cancellations(path: Path) -> list[tuple[int, str, tuple[str, ...]]]:
    """Each row's position, cancelled number and successors, of which it may have none."""
    table = read_table(path)
    headers = [header.strip().replace("_", " ") for header in table.headers]
    new = next((n for n, header in enumerate(headers) if _NEW.search(header)), None)
    old = next((n for n, header in enumerate(headers) if _OLD.search(header) and n != new), None)
    if old is None or new is None:
        raise ClassmarkError(f"{path.name} needs the columns cancelled and successors.")
    found = []
    for position, row in table.sound_rows():
        cells = dict(enumerate(row))
        successors = tuple(filter(None, _BETWEEN.split(cells.get(new, "").strip())))
        found.append((position, cells.get(old, "").strip(), successors))
    if not found:
        raise ClassmarkError(f"{path.name} lists no cancelled numbers.")
    return found
