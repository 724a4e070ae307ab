"""The quality page as a PDF."""

from collections.abc import Iterable, Sequence
from datetime import date
from html import escape

from PySide6.QtCore import QBuffer, QCoreApplication, QMarginsF, QRectF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from classmark import __version__
from classmark.evaluation.quality import quality_tables
from classmark.formats.writing import Output, replacing
from classmark.ui.curation.charts import paint_plot
from classmark.ui.curation.figures import Figure, Figures
from classmark.ui.curation.plots import chart_titles, plain_words, quality_plots
from classmark.ui.theme import LIGHT

_RESOLUTION = 96
_STYLE = f"""
    body {{ color: {LIGHT.text}; }}
    h1 {{ font-size: 22px; margin: 0; }}
    h2 {{ font-size: 13px; margin: 18px 0 4px 0; }}
    th, .muted {{ color: {LIGHT.muted}; }}
    .figure {{ font-size: 20px; font-weight: 600; }}
    .rows {{ border-collapse: collapse; }}
    .rows td, .rows th {{ border-bottom: 1px solid {LIGHT.border}; padding: 2px 6px; }}
"""


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """The first `words` columns are text, and the rest figures."""

    def line(tag: str, cells: Sequence[str]) -> str:
        sides = ("left" if place < words else "right" for place in range(len(cells)))
        return "".join(
            f'<{tag} align="{side}">{escape(cell)}</{tag}>' for side, cell in zip(sides, cells, strict=True)
        )

    lines = "".join(
        f"<tr>{each}</tr>" for each in [line("th", headers), *(line("td", cells) for cells in rows)]
    )
    return f'<h2>{escape(title)}</h2><table class="rows" width="100%">{lines}</table>'


def _tiles(title: str, figures: Sequence[Figure]) -> str:
    cells = "".join(
        f'<td width="25%"><span class="figure">{escape(value)}</span><br>'
        f'<span class="muted">{escape(name)}</span></td>'
        for value, name in [*figures, Figure("", "")][:4]
    )
    return f'<h2>{escape(title)}</h2><table width="100%"><tr>{cells}</tr></table>'


class _Report:
    def __init__(self, writer: QPdfWriter, painter: QPainter, font: QFont) -> None:
        self.writer, self.painter, self.font, self.top = writer, painter, QFont(font), 0.0
        self.font.setPixelSize(11)

    def room(self, height: float) -> QRectF:
        """The next strip of this height, on a new page if this one cannot hold it."""
        if self.top and self.top + height > self.writer.height():
            self.writer.newPage()
            self.top = 0
        self.top += height
        return QRectF(0, self.top - height, self.writer.width(), height)

    def document(self, html: str, width: float) -> QTextDocument:
        document = QTextDocument()
        document.documentLayout().setPaintDevice(self.writer)
        document.setDefaultFont(self.font)
        document.setDefaultStyleSheet(_STYLE)
        document.setDocumentMargin(0)
        document.setHtml(f"<body>{html}</body>")
        document.setTextWidth(width)
        return document

    def draw(self, document: QTextDocument, area: QRectF) -> None:
        self.painter.save()
        self.painter.translate(area.topLeft())
        document.drawContents(self.painter)
        self.painter.restore()

    def text(self, html: str) -> None:
        document = self.document(html, self.writer.width())
        self.draw(document, self.room(document.size().height() + 18))


def write_report(path: Output, figures: Figures, font: QFont) -> None:
    """Safe on any thread. It is made in memory, since Qt would not tell of a file that it failed to write."""
    title = QCoreApplication.translate("report", "Quality of {0}").format(figures.case_base)
    about = QCoreApplication.translate(
        "report",
        "Scheme {0}, measured on {1} by Classmark {2}. Each case is judged without itself and its editions"
        " or variants. Unreviewed cases and references are not tested.",
    ).format(figures.scheme, date.today().isoformat(), __version__)
    memory = QBuffer()
    memory.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(memory)
    writer.setTitle(title)
    writer.setResolution(_RESOLUTION)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 16, 18, 16), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        report = _Report(writer, painter, font)
        report.text(f'<h1>{escape(title)}</h1><p class="muted">{escape(about)}</p>')
        report.text(_tiles(figures.basis(), figures.accuracy()))
        half = writer.width() / 2
        tables = quality_tables(figures.quality)
        for name, plot, table in zip(chart_titles(), quality_plots(figures.quality), tables, strict=False):
            cells = table.cells().rename(columns=plain_words())
            beside = report.document(_table(f"{name} (%)", cells.columns, cells.to_numpy(), 0), half - 20)
            area = report.room(max(beside.size().height(), 200) + 26)
            report.draw(beside, area)
            paint_plot(painter, area.adjusted(half + 10, 0, 0, -22), plot, LIGHT, report.font)
        if len(figures.quality.confusions):
            name = QCoreApplication.translate("report", "Most confused classes")
            report.text(_table(name, figures.confusion_headers(), figures.confusion_rows(), 2))
        name = QCoreApplication.translate("report", "Methods side by side")
        note = f'<p class="muted">{escape(figures.method_note())}</p>'
        report.text(_table(name, figures.method_headers(), figures.method_rows()) + note)
        if figures.sitting.times:
            report.text(_tiles(QCoreApplication.translate("report", "This sitting"), figures.pace()))
    with replacing(path) as draft:
        draft.write_bytes(bytes(memory.data().data()))
