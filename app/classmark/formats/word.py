"""The text of a Word document. Its headers, footers and footnotes are other parts of the file."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.formats import full_text, limits
from classmark.formats.full_text import Line
from classmark.formats.source import Source, tidy

_SPACES = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOT_TEXT = re.compile(r"(?i)bibliograph|^toc|^verzeichnis")


def recognise(source: Source) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (source.suffix == ".docx" or b"word/" in source.head)


def _body(source: Source) -> Any:
    import docx

    data = io.BytesIO(source.whole())
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(member.file_size for member in archive.infolist()) <= limits.IN_MEMORY_BYTES:
                return docx.Document(data).element.body
    except Exception:  # python-docx passes on whatever zipfile and lxml raise
        raise ClassmarkError(f"{source.name} is a damaged or incomplete Word document.") from None
    raise ClassmarkError(
        f"{source.name} unpacks to over {limits.IN_MEMORY_BYTES // limits.MB:,} MB, the limit."
    )


def _lines(body: Any) -> Iterator[tuple[str, Line]]:
    """Each paragraph with its style, in two lines where a page ends inside it."""
    # Word records where pages ended when it saved; other programs know only the breaks that were typed.
    rendered = bool(body.xpath(".//w:lastRenderedPageBreak"))
    page = 0
    for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        style, text = paragraph.style or "", ""
        for part in paragraph.xpath(".//w:r[not(ancestor::w:txbxContent)]/*"):
            name = part.tag.rpartition("}")[2]
            if name == "lastRenderedPageBreak" or (not rendered and name == "br" and part.type == "page"):
                yield style, Line(page, tidy(text))
                page, text = page + 1, ""
            else:
                text += (part.text or "").replace("\xad", "") if name == "t" else _SPACES.get(name, "")
        yield style, Line(page, tidy(text), ends_paragraph=True)


def document(source: Source, identifier: str) -> tuple[Document, tuple[str, ...]]:
    body = _body(source)
    styled = [] if body is None else list(_lines(body))
    lines = [line for style, line in styled if line.text and not _NOT_TEXT.search(style)]
    if not lines:
        raise ClassmarkError(f"{source.name} holds no text; if it shows scans, run text recognition first.")
    titled = len(lines) > 1 and len(lines[0].text) < 300 and not lines[0].text.endswith(".")
    return full_text.document_of(identifier, lines[0].text * titled, lines[titled:], 1), ()
