"""What the window shows of an open case-base: its pages under a bar of tabs, schemes and common actions."""

from functools import partial
from pkgutil import resolve_name

from PySide6.QtCore import QCoreApplication, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar, QWidget

from classmark.ui.desk import Desk
from classmark.ui.pages import PAGES
from classmark.ui.schemes.naming import describe_scheme
from classmark.ui.widgets import Button, ElidedLabel, Label, Page, Picture, column, combo, plain_tip, row

# By then the first page has asked for what it shows.
IDLE_MS = 1500
# The width, in heights of a line of text, that the bar needs with all its words.
_ROOMY_LINES = 73


class WorkArea(QWidget):
    page_made = Signal(Page)

    def __init__(self, desk: Desk, is_sample: bool) -> None:
        super().__init__()
        assert desk.path
        self._desk, self.is_sample = desk, is_sample
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._tabs = QTabBar()
        self._tabs.setAccessibleName(self.tr("Pages"))
        self._tabs.setUsesScrollButtons(False)
        for entry in PAGES:
            self._tabs.addTab(QCoreApplication.translate("pages", str(entry.title)))
        self._tabs.currentChanged.connect(lambda index: self.show_page(PAGES[index].name))
        self.schemes = combo(self.tr("Scheme"))
        self.schemes.activated.connect(lambda: desk.set_scheme(self.schemes.currentData()))
        self._chooser = Label(self.tr("&Scheme"), "muted")
        self._chooser.setBuddy(self.schemes)
        self._undo = Button("", lambda: desk.trigger("undo"), "quiet", "undo", self.tr("Undo"))
        self._redo = Button("", lambda: desk.trigger("redo"), "quiet", "redo", self.tr("Redo"))
        self._buttons = [
            Button(text, partial(desk.trigger, action), icon=icon, tip=text)
            for text, action, icon in (
                (self.tr("Add a book"), "add_book", "plus"),
                (self.tr("Import"), "import", "import"),
                (self.tr("Export"), "export", "export"),
            )
        ]
        self._mark = Label(self.tr("model-written, model-labelled"), "chip")
        self._mark.setToolTip(self.tr("Records that you import never join the sample."))
        content = column(self._stack, margin=10)
        content.setContentsMargins(10, 10, 10, 0)
        self.setLayout(column(self._bar(desk.path.stem, is_sample), content, spacing=0))
        desk.surveyed.connect(self._follow_desk)
        desk.scheme_changed.connect(self._follow_desk)

    @property
    def current(self) -> Page:
        return self.page(PAGES[self._tabs.currentIndex()].name)

    def page(self, name: str) -> Page:
        if name not in self._pages:
            maker = next(entry.maker for entry in PAGES if entry.name == name)
            page = self._pages[name] = resolve_name(f"classmark.ui.{maker}")(self._desk)
            self.page_made.emit(page)
        return self._pages[name]

    def show_page(self, name: str) -> Page:
        page = self.page(name)
        self._tabs.setCurrentIndex([entry.name for entry in PAGES].index(name))
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
        return page

    def begin(self) -> None:
        """Make the first page in one turn of the event loop and show it in another: both are slow."""

        def make() -> None:
            self.page(PAGES[0].name)
            showing.start()

        making, showing = (QTimer(self, singleShot=True, interval=10) for _ in range(2))
        making.timeout.connect(make)
        showing.timeout.connect(lambda: self.show_page(PAGES[self._tabs.currentIndex()].name).setFocus())
        making.start()
        others = QTimer(self, singleShot=True, interval=IDLE_MS)
        modules = [f"ui.{entry.maker.partition(':')[0]}" for entry in PAGES[1:]]
        others.timeout.connect(lambda: self._desk.import_when_idle(*modules))
        others.start()

    def next_scheme(self) -> None:
        self._desk.set_scheme(self.schemes.itemData((self.schemes.currentIndex() + 1) % self.schemes.count()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a small screen the buttons keep only their icons, which leaves room for the tabs."""
        roomy = self.width() > self.fontMetrics().height() * _ROOMY_LINES
        self._mark.setVisible(self.is_sample and roomy)
        self._chooser.setVisible(roomy and not self.is_sample)
        self.schemes.setMaximumWidth(self.width() // (6 if roomy else 5))
        for button in self._buttons:
            button.setMaximumWidth(self.width() if roomy else 36)
            button.setAccessibleName(button.toolTip())
            button.setText(button.toolTip() if roomy else "")

    def _bar(self, name: str, is_sample: bool) -> QFrame:
        title = ElidedLabel(self.tr("Sample") if is_sample else name, "heading")
        title.setMaximumWidth(260)
        bar = QFrame()
        bar.setObjectName("bar")
        layout = row(
            Picture("classmark", 24),
            title,
            column(None, self._mark, None, spacing=0),
            column(None, self._tabs, spacing=0),
            None,
            self._chooser,
            self.schemes,
            row(self._undo, self._redo, spacing=0),
            *self._buttons,
        )
        layout.insertSpacing(3, 16)
        layout.setContentsMargins(14, 0, 10, 0)
        bar.setLayout(layout)
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return bar

    def _follow_desk(self) -> None:
        overview = self._desk.overview
        if overview is None:
            return
        wanted = {describe_scheme(name): name for name in overview.schemes}
        if list(wanted) != [self.schemes.itemText(index) for index in range(self.schemes.count())]:
            self.schemes.clear()
            for text, name in wanted.items():
                self.schemes.addItem(text, name)
        self.schemes.setCurrentIndex(self.schemes.findData(self._desk.scheme))
        for button, step in ((self._undo, overview.undo), (self._redo, overview.redo)):
            button.setEnabled(step is not None)
            button.setToolTip(plain_tip(f"{button.accessibleName()}: {step.title}") if step else "")
