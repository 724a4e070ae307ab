"""Excel workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from classmark.domain.errors import ClassmarkError
from classmark.formats import limits, number_formats
from classmark.formats.columns import HeaderWords, recognised
from classmark.formats.source import Source
from classmark.formats.table import Row, Table
from classmark.formats.writing import Output, replacing

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_576, 16_384, 32_767
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')


def recognise(source: Source) -> bool:
    if not source.head.startswith(b"PK\x03\x04"):
        return False
    return source.suffix in (".xlsx", ".xlsm") or b"xl/" in source.head


def _check_size(data: bytes, name: str) -> None:
    """A sheet is held as a full rectangle, so one far cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.IN_MEMORY_BYTES:
            raise ClassmarkError(
                f"{name} unpacks to over {limits.IN_MEMORY_BYTES // limits.MB:,} MB, the limit."
            )
        for member in archive.infolist():
            if "worksheets/" not in member.filename:
                continue
            rows = columns = 0
            with archive.open(member) as sheet:
                rest = b""
                while chunk := sheet.read(limits.MB):
                    if cells := _FILLED_CELL.findall(rest + chunk):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        rows = max(rows, *map(int, numbers))
                        columns = max(columns, *map(_column_number, letters))
                    rest = chunk[-200:]
            if rows * columns > limits.SHEET_CELLS:
                raise ClassmarkError(
                    f"A sheet of {name} spans more than the limit of {limits.SHEET_CELLS:,} cells."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "").replace("\r\n", "\n")
    if isinstance(cell, float):
        # Excel keeps 15 digits. A longer number is spelt as it shows it, and so reported as damaged.
        return f"{cell:.15G}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def _sheets(source: Source) -> list[tuple[str, list[Row]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data = source.whole()
    damaged = ClassmarkError(f"{source.name} is a damaged or incomplete workbook.")
    try:
        _check_size(data, source.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError):
        raise damaged from None
    sheets = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                top, left = sheet.start or (0, 0)
                grid: list[list[Any]] = sheet.to_python()
                for letters, number, code in number_formats.formatted_cells(data, about.name):
                    row, column = grid[number - 1 - top], _column_number(letters) - 1 - left
                    if type(row[column]) in (int, float):
                        row[column] = number_formats.shown(row[column], code)
                sheets.append(
                    (about.name, [(at, list(map(_text, row))) for at, row in enumerate(grid, top + 1)])
                )
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a panic in calamine is no Exception
        raise damaged from None
    return [(name, rows) for name, rows in sheets if any(any(cells) for _, cells in rows)]


def open_table(source: Source, words: HeaderWords) -> Table:
    """The sheet whose header is understood best, and every other with the same header."""
    sheets = _sheets(source)
    if not sheets:
        raise ClassmarkError(f"{source.name} is empty.")
    tables = {name: Table.under_header(source.name, "XLSX", iter(rows), words) for name, rows in sheets}
    best = max(tables.values(), key=lambda table: recognised(table.headers, words))
    alike = [name for name, table in tables.items() if table.headers == best.headers]
    notes = best.notes
    if len(alike) > 1:
        notes.append(f"The sheets {', '.join(alike)} were read as one; each counts its own rows.")
    if others := [name for name in tables if name not in alike]:
        notes.append(f"Sheets with other columns were passed over: {', '.join(others)}.")
    return Table(
        source.name, "XLSX", best.headers, (row for name in alike for row in tables[name].rows), notes
    )


def write_xlsx(path: Output, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Every string is a text cell, so identifiers keep their digits and nothing runs as a formula."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(header) > _MAX_COLUMNS:
        raise ClassmarkError(f"Excel holds {_MAX_COLUMNS:,} columns at most; export to CSV instead.")
    with replacing(path) as beside:
        workbook = Workbook(str(beside), {"constant_memory": True})
        try:
            sheet = workbook.add_worksheet("Classmark")
            text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(header):
                width = 45 if re.search("tit|label|term|definition|context|comment", name.lower()) else 18
                sheet.set_column(column, column, width, None, {"hidden": "(leave as it is)" in name})
                _write_text(sheet, 0, column, name, bold)
            number = 0
            for number, row in enumerate(rows, 1):
                if number >= _MAX_ROWS:
                    raise ClassmarkError(f"Excel holds {_MAX_ROWS:,} rows at most; export to CSV instead.")
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(number, column, cell)
                    elif cell:
                        _write_text(sheet, number, column, str(cell), text)
            sheet.autofilter(0, 0, number, len(header) - 1)
        finally:
            try:
                workbook.close()
            except FileCreateError as error:
                raise error.args[0] from None


def _write_text(sheet: Any, row: int, column: int, text: str, style: object) -> None:
    if len(text) > _MAX_CELL:
        raise ClassmarkError(
            f"Row {row + 1} has a cell over Excel's limit of {_MAX_CELL:,} characters; export to CSV instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and not escape it.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
