"""The manual, read offline from the pages in docs/, and opened at the one for the screen in front."""

import re
from os.path import normpath
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from classmark.domain.places import resource
from classmark.ui import theme
from classmark.ui.widgets import Dialog, SearchBox, column, row

FOLDER = resource().parent / "docs"
# In the order in which a newcomer needs them.
CONTENTS = (
    *("first-book", "review", "cataloguing", "headings", "shelving", "exports", "abstracts", "terms"),
    *("curation", "knowledge", "formats", "install", "command-line", "figures"),
)
# The page, and the heading on it, for the screens of a module or folder of ui/. The first match counts.
PLACES = {
    "books": "first-book",
    "review.call_number_dialog": "shelving",
    "review": "review",
    "headings": "headings",
    "shelving": "shelving",
    "export_dialog": "exports",
    "importing": "formats",
    "terms": "terms",
    "browse": "curation#browsing",
    "schemes": "review#schemes",
    "preferences": "review#preferences",
    "knowledge.browse": "abstracts",
    "knowledge": "knowledge",
    "curation.class_picker": "review#finding-another-class",
    "curation.bulk": "curation#accepting-in-bulk",
    "curation.audit": "curation#the-audit",
    "curation.edition": "curation#a-new-edition-of-a-scheme",
    "curation.quality": "curation#quality",
    "curation.concordance": "curation#the-concordance",
    "curation.merge": "curation#working-together",
}


def place_for(screen: QWidget) -> str:
    module, focus = type(screen).__module__, screen.focusWidget()
    # The headings share the review screen, and have a page of their own.
    if focus and ".headings." in type(focus).__module__:
        module = type(focus).__module__
    module = module.removeprefix("classmark.ui.")
    return next((place for name, place in PLACES.items() if module.startswith(name)), CONTENTS[0])


def anchor_of(heading: str) -> str:
    """As links in Markdown name a heading."""
    return re.sub(r"[^\w\- ]", "", heading.casefold()).strip().replace(" ", "-")


def _title(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


class _PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName(self.tr("The page of the manual"))
        self.document().setDocumentMargin(14)
        self.page = FOLDER

    def show_page(self, page: Path, anchor: str) -> None:
        self.page = page
        self.document().setMarkdown(page.read_text(encoding="utf-8"))
        self._space_out()
        block = self.document().begin()
        while block.isValid() and not (
            block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor
        ):
            block = block.next()
        self.setTextCursor(QTextCursor(block if block.isValid() else self.document().begin()))
        top = self.document().documentLayout().blockBoundingRect(block).top() if block.isValid() else 0
        self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are made as narrow as the page, and nothing is fetched from anywhere else."""
        picture, ratio = QImage(str(self.page.parent / QUrl(name).path())), self.devicePixelRatio()
        width = min(picture.width(), round((self.viewport().width() - 48) * ratio))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _space_out(self) -> None:
        """Qt sets Markdown without room above headings or inside tables."""
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        while True:
            style = cursor.blockFormat()
            if style.headingLevel() > 1:
                style.setTopMargin(20)
                cursor.setBlockFormat(style)
            if not cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
                break
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setCellPadding(5)
                grid.setBorderBrush(self.palette().mid())
                table.setFormat(grid)
        cursor.endEditBlock()


class Manual(Dialog):
    """Not modal, so that it can be read beside the screen that it explains."""

    def __init__(self, screen: QWidget) -> None:
        super().__init__(screen.window(), QCoreApplication.translate("Manual", "Classmark manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.heading.hide()
        self._pages = [page for name in CONTENTS if (page := FOLDER / f"{name}.md").is_file()]
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName(self.tr("Contents"))
        self.contents.addItems([_title(page) for page in self._pages])
        self.search = SearchBox(self.tr("Find in the manual"))
        self.text = _PageView()
        for part in (self.search, self.contents):
            part.setFixedWidth(theme.metrics().averageCharWidth() * 32)
        self.body.addLayout(row(column(self.search, self.contents), self.text))
        self.add_close(self.tr("Close"))
        self.contents.currentRowChanged.connect(lambda position: self.go(self._pages[position]))
        self.search.returnPressed.connect(self._find)
        self.text.anchorClicked.connect(self._follow)
        self.fit(1060, 700)
        self.show()
        name, _, anchor = place_for(screen).partition("#")
        self.go(FOLDER / f"{name}.md", anchor)
        self.text.setFocus()

    def go(self, page: Path, anchor: str = "") -> None:
        self.problem.say(
            "" if page.is_file() else self.tr("{0} is not part of the manual.").format(page.name)
        )
        if page.is_file():
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(self._pages.index(page) if page in self._pages else -1)
            self.contents.blockSignals(False)
            self.text.show_page(page, anchor)

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            page = Path(normpath(self.text.page.parent / link.path())) if link.path() else self.text.page
            self.go(page, link.fragment())
        else:
            QDesktopServices.openUrl(link)

    def _find(self) -> None:
        """The next place on this page, or else on the next page that has the words."""
        words, after = self.search.text().strip(), self.contents.currentRow() + 1
        self.problem.say("")
        if not words or self.text.find(words):
            return
        for page in self._pages[after:] + self._pages[:after]:
            if words.casefold() in page.read_text(encoding="utf-8").casefold():
                self.go(page)
                self.text.find(words)
                return
        self.problem.say(self.tr("The manual does not have “{0}”.").format(words), "info")
