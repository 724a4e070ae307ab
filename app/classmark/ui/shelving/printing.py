"""Drawing laid-out pages: on the screen as a preview, and on a printer."""

from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QCoreApplication, QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QMouseEvent,
    QPageLayout,
    QPageSize,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo
from PySide6.QtWidgets import QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.pages import Page, font_file
from classmark.domain.progress import Progress, silent

# Glyphs are taken at this size and scaled, so that no rounding to pixels moves them.
_DRAWN_SIZE = 100


@cache
def _font(bold: bool) -> QFont:
    font = QFont(
        QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font_file(bold))))
    )
    font.setBold(bold)
    font.setPixelSize(_DRAWN_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _draw(painter: QPainter, page: Page) -> None:
    """In points."""
    painter.setPen(Qt.GlobalColor.black)
    for text in page.texts:
        painter.save()
        painter.setFont(_font(text.bold))
        painter.translate(text.x, text.y)
        painter.scale(text.size / _DRAWN_SIZE, text.size / _DRAWN_SIZE)
        painter.drawText(QPointF(), text.text)
        painter.restore()


def local_paper() -> str:
    american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "letter" if american else "a4"


def printers() -> list[str]:
    """The usual one first. Asking can take seconds where printers are on a network."""
    usual = QPrinterInfo.defaultPrinterName()
    return sorted(QPrinterInfo.availablePrinterNames(), key=lambda name: name != usual)


def open_printer(name: str) -> QPrinter:
    about = QPrinterInfo.printerInfo(name)
    # Given a name that it does not know, Qt would print to the usual printer.
    if about.isNull():
        raise ClassmarkError(QCoreApplication.translate("printing", "{0} is no longer there.").format(name))
    return QPrinter(about, QPrinter.PrinterMode.HighResolution)


def print_pages(name: str, title: str, pages: Iterable[Page], progress: Progress = silent) -> None:
    """At their actual size. It may run on any thread."""
    printer, painter = open_printer(name), QPainter()
    printer.setDocName(title)
    printer.setFullPage(True)
    failed = QCoreApplication.translate("printing", "{0} did not take the pages.").format(name)
    try:
        for number, page in enumerate(pages):
            progress(title, number, 0)
            if not number:
                size = QPageSize(QSizeF(page.width, page.height), QPageSize.Unit.Point)
                printer.setPageLayout(QPageLayout(size, QPageLayout.Orientation.Portrait, QMarginsF()))
            if not (printer.newPage() if number else painter.begin(printer)):
                raise ClassmarkError(failed)
            painter.resetTransform()
            painter.scale(printer.logicalDpiX() / 72, printer.logicalDpiY() / 72)
            _draw(painter, page)
    except BaseException:
        printer.abort()
        raise
    finally:
        ended = painter.isActive() and painter.end()
    if not ended or printer.printerState() == QPrinter.PrinterState.Error:
        raise ClassmarkError(failed)


class PagePreview(QWidget):
    # A label was clicked, counted from 1.
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 80)
        self.page: Page | None = None

    def show_page(self, page: Page | None) -> None:
        self.page = page
        self.setAccessibleDescription(" ".join(text.text for text in page.texts[:40]) if page else "")
        self.update()

    def _placing(self, page: Page) -> tuple[QPointF, float]:
        """The page's corner, and its scale. A single label is shown at up to twice its size."""
        scale = min((self.width() - 2) / page.width, (self.height() - 2) / page.height, 2.7)
        corner = QPointF((self.width() - page.width * scale) / 2, 1)
        return corner, scale

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.page is None:
            return
        corner, scale = self._placing(self.page)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(corner)
            painter.scale(scale, scale)
            # Paper is white in the dark theme too.
            painter.setPen(QPen(QColor("#b0b4ba"), 0))
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawRect(QRectF(0, 0, self.page.width, self.page.height))
            for frame in self.page.frames:
                painter.drawRoundedRect(QRectF(*frame), 4, 4)
            _draw(painter, self.page)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.page:
            corner, scale = self._placing(self.page)
            for number, frame in enumerate(self.page.frames, 1):
                if QRectF(*frame).contains((event.position() - corner) / scale):
                    self.picked.emit(number)
