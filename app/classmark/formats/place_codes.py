"""A table of Table G codes and their places."""

from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.formats.registry import read_table
from classmark.formats.roles import guess_roles

_HEADERS = {"code": "code notation tableg", "place": "place name country region ort land"}
_WORDS = {word: (role, rank) for role, words in _HEADERS.items() for rank, word in enumerate(words.split())}


def read_place_codes(path: Path) -> dict[str, str]:
    """Each place's code. A cell may hold several names, with `|` between them."""
    table = read_table(path, _WORDS)
    roles = guess_roles(table.headers, _WORDS)
    if not _HEADERS.keys() <= set(roles):
        raise ClassmarkError(f"{path.name} needs the columns code and place.")
    codes: dict[str, str] = {}
    for position, row in table.sound_rows():
        cells = dict(zip(roles, map(str.strip, row), strict=False))
        if not cells.get("code") or not cells.get("place"):
            raise ClassmarkError(f"{path.name}, row {position}: it needs both a code and a place.")
        for name in map(str.strip, cells["place"].split("|")):
            if codes.setdefault(name, cells["code"]) != cells["code"]:
                raise ClassmarkError(
                    f"{path.name} gives {name} two codes: {codes[name]} and {cells['code']}."
                )
    if not codes:
        raise ClassmarkError(f"{path.name} lists no places.")
    return codes
