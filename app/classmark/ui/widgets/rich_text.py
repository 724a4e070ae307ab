"""Formatted, selectable text in the theme's colours."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from classmark.ui import theme


class RichText(QTextBrowser):
    """Shows HTML in which the caller has escaped all users' text.

    Classes: muted, small, title, accent, warning, chip, mark. No link is ever followed: see `link_clicked`.
    """

    link_clicked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self._html: str | Callable[[], str] = ""
        self._shrinks = False
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(self._click)
        theme.look().changed.connect(self._draw)

    def show_html(self, html: str | Callable[[], str]) -> None:
        """HTML that names colours itself comes as a function, which is called again for a new theme."""
        self._html = html
        self._draw()

    def shrink_to_fit(self, shrink: bool = True) -> None:
        """Be as high as the text, up to a few lines, and leave the rest to what follows."""
        self._shrinks = shrink
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Expanding, policy.Maximum if shrink else policy.Expanding)

    def sizeHint(self) -> QSize:
        height = min(round(self.document().size().height()) + 6, theme.metrics().height() * 8)
        return QSize(super().sizeHint().width(), height) if self._shrinks else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, theme.metrics().height() + 6)

    def _fit(self) -> None:
        if self._shrinks:
            self.updateGeometry()

    def _click(self, url: QUrl) -> None:
        self.link_clicked.emit(url.toString())

    def _draw(self) -> None:
        shades, size = theme.colors(), theme.font().pointSizeF()
        self.document().setDefaultStyleSheet(f"""
            p {{ margin: 0 0 6px 0; }}
            a {{ color: {shades.accent}; text-decoration: none; }}
            .muted {{ color: {shades.muted}; }}
            .small {{ color: {shades.muted}; font-size: {size * 0.9:.1f}pt; }}
            .title {{ font-size: {size * 1.35:.1f}pt; font-weight: 600; }}
            .accent {{ color: {shades.accent}; font-weight: 600; }}
            .warning {{ color: {shades.warning}; }}
            .reason {{ color: {shades.info}; }}
            .chips {{ line-height: 125%; }}
            .chip {{ background-color: {shades.raised}; }}
            .mark {{ background-color: {shades.accent_soft}; text-decoration: underline; }}
        """)
        self.setHtml(self._html if isinstance(self._html, str) else self._html())
