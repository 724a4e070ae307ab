"""Pages as a PDF file, with their fonts in it."""

import ctypes
import io
import threading
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from classmark.domain.pages import Page, font_file
from classmark.formats.writing import Output, replacing

# PDFium must not be called from two threads at once, even for different files.
PDFIUM = threading.RLock()


def write_pdf(path: Output, pages: Iterable[Page]) -> None:
    import pypdfium2
    from pypdfium2 import raw

    memory = io.BytesIO()
    fonts: dict[bool, Any] = {}
    with PDFIUM, closing(pypdfium2.PdfDocument.new()) as pdf:
        try:
            for page in pages:
                with closing(pdf.new_page(page.width, page.height)) as sheet:
                    for text in page.texts:
                        if text.bold not in fonts:
                            data = font_file(text.bold).read_bytes()
                            buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
                            fonts[text.bold] = raw.FPDFText_LoadFont(
                                pdf, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True
                            )
                        drawn = raw.FPDFPageObj_CreateTextObj(pdf, fonts[text.bold], text.size)
                        letters = ctypes.create_string_buffer(f"{text.text}\0".encode("utf-16-le"))
                        raw.FPDFText_SetText(drawn, ctypes.cast(letters, raw.FPDF_WIDESTRING))
                        raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, text.x, page.height - text.y)
                        raw.FPDFPage_InsertObject(sheet, drawn)
                    sheet.gen_content()
            pdf.save(memory)
        finally:
            for font in fonts.values():
                raw.FPDFFont_Close(font)
    # PDFium writes through a callback, from which a full disk's error would not get out.
    with replacing(path) as draft:
        draft.write_bytes(memory.getvalue())
