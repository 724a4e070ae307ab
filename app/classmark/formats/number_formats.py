"""Numbers as a workbook shows them: a barcode that reads 00000034 is stored as 34 and a format."""

import io
import re
import zipfile
from collections.abc import Iterator
from html import unescape

# Digits with padding, decimals and fixed text such as hyphens; also Excel's own formats 2, 9 and 10.
_PLAIN = re.compile(r'((?:"[^"0]*"|\\[^0]|[0 -])*0)(?:\.(0+))?(%?)')
_BUILT_IN = {"2": "0.00", "9": "0%", "10": "0.00%"}
_NUMBER_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)" s="(\d+)"(?: t="n")?><(?:\w+:)?v>')


def _elements(xml: str, name: str) -> list[dict[str, str]]:
    tags = re.findall(rf"<(?:\w+:)?{name}\s([^>]*)>", xml)
    return [{key: unescape(value) for key, value in re.findall(r'(\w+)="([^"]*)"', tag)} for tag in tags]


def formatted_cells(workbook: bytes, sheet: str) -> Iterator[tuple[bytes, int, str]]:
    """The column letters, row and format of each number that is shown otherwise than it is stored."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = ("xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        if not set(parts) <= set(archive.namelist()):
            return
        styles, book, links = (archive.read(part).decode(errors="replace") for part in parts)
        codes = _BUILT_IN | {own["numFmtId"]: own["formatCode"] for own in _elements(styles, "numFmt")}
        used = [
            codes.get(xf.get("numFmtId", ""), "") for xf in _elements(styles.partition("cellXfs")[2], "xf")
        ]
        plain = {b"%d" % at: code for at, code in enumerate(used) if code != "0" and _PLAIN.fullmatch(code)}
        wanted = [found["id"] for found in _elements(book, "sheet") if plain and found["name"] == sheet]
        for link in (link for link in _elements(links, "Relationship") if link["Id"] in wanted):
            for cell in _NUMBER_CELL.finditer(archive.read("xl/" + link["Target"].removeprefix("/xl/"))):
                if cell[3] in plain:
                    yield cell[1], int(cell[2]), plain[cell[3]]


def shown(number: float, code: str) -> str | float:
    """A number that the format would round, or that Excel has rounded, is left as it is."""
    whole, decimals, percent = next(_PLAIN.finditer(code)).groups("")
    value = round(number * 100, 10) if percent else number
    if not 0 <= value < 1e15 or round(value, len(decimals)) != value:
        return number
    digits, point, fraction = f"{value:.{len(decimals)}f}".partition(".")
    first, *pieces = re.sub(r'["\\]', "", whole).split("0")
    digits = digits.zfill(len(pieces))
    spare = len(digits) - len(pieces)
    text = "".join(digit + piece for digit, piece in zip(digits[spare:], pieces, strict=True))
    return first + digits[:spare] + text + point + fraction + percent
