"""The text of a PDF file, through PDFium."""

from contextlib import closing
from itertools import takewhile
from typing import Any

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.formats import full_text, limits
from classmark.formats.pdf_pages import PDFIUM
from classmark.formats.source import Source, tidy

# PDFium gives a hyphen at a line's end as U+FFFE or U+0002, and drops the line end.
_PLAIN = str.maketrans(
    {"\ufffe": "-\n", "\x02": "-\n", "\xad": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | {code: " " for code in range(32) if chr(code) not in "\x02\r\n"}
)
# A scan may bear a stamp or a page number as text.
_LETTERS_A_PAGE = 25


def recognise(source: Source) -> bool:
    return source.head.lstrip().startswith(b"%PDF-")


def _largest_print(text: Any) -> str:
    """The title, as a rule; a PDF's own title is too often the name of a file."""
    from pypdfium2 import raw

    runs: list[tuple[int, str]] = []
    matrix = raw.FS_MATRIX()
    for at in range(min(text.count_chars(), 3000)):
        char = (
            chr(code)
            if (code := raw.FPDFText_GetUnicode(text, at)) < 0xD800 or 0xE000 < code < 0xFFFF
            else " "
        )
        raw.FPDFText_GetMatrix(text, at, matrix)
        size = round(min(raw.FPDFText_GetFontSize(text, at) * abs(matrix.d), 999))
        if runs and (char.isspace() or size == runs[-1][0]):
            runs[-1] = runs[-1][0], runs[-1][1] + char
        else:
            runs.append((size, char))
    usual = max(runs, key=lambda run: len(run[1]), default=(0, ""))[0]
    titles = [(size, run) for size, run in runs if size > usual and len(run.split()) > 1 and len(run) < 300]
    return tidy(max(titles, key=lambda title: title[0], default=(0, ""))[1].translate(_PLAIN))


def _pages(source: Source) -> tuple[str, list[list[str]]]:
    import pypdfium2
    from pypdfium2 import raw

    title, pages, length = "", [], 0
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(source.whole())) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
                    title = _largest_print(text) if number == 0 else title
                    lines = text.get_text_range().translate(_PLAIN).splitlines()
                pages.append(list(filter(None, map(tidy, lines))))
                if (length := length + sum(map(len, lines))) > 2 * limits.FIELD:
                    raise ClassmarkError(f"{source.name} is over the limit of {limits.FIELD:,} characters.")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ClassmarkError(
                f"{source.name} is locked. Open it with its password, and save or print a copy without one."
            ) from None
        raise ClassmarkError(f"{source.name} is a damaged or incomplete PDF; download it again.") from None
    return title, pages


def document(source: Source, identifier: str) -> tuple[Document, tuple[str, ...]]:
    """With a warning where some of its pages are pictures."""
    title, pages = _pages(source)
    first_page = full_text.first_page_number(pages)
    lines = full_text.printed_lines(pages, first_page)
    letters = [0] * len(pages)
    for line in lines:
        letters[line.page] += sum(map(str.isalpha, line.text))
    empty = [str(at) for at, count in enumerate(letters, 1) if count < _LETTERS_A_PAGE]
    if len(empty) == len(pages):
        raise ClassmarkError(
            f"{source.name} holds no text: it seems to be a scan. Run text recognition (OCR) on it first."
        )
    # The title is not counted twice.
    within = list(takewhile(lambda line: line.page == 0, lines))
    lines = [line for line in within if not (len(line.text) > 8 and line.text in title)] + lines[
        len(within) :
    ]
    found = full_text.document_of(identifier, title, lines, first_page)
    warning = f"These pages of {source.name} hold no text, and may be scans: {', '.join(empty[:30])}."
    return found, (warning,) if empty else ()
