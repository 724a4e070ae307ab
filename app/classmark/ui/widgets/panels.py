"""Pages, the panels on them, and what a panel says when it has nothing to show."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QSizePolicy, QSplitter, QStackedWidget, QWidget

from classmark.ui.desk import Desk
from classmark.ui.settings import Setting
from classmark.ui.widgets.basics import Button, ElidedLabel, Label, Part, Picture, column, row


class Page(QWidget):
    """A tab of the window. It is refreshed only while it can be seen, so a hidden page costs nothing."""

    # The actions of the Review menu that `perform` can do just now.
    offered = Signal(frozenset)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._stale = True
        desk.changed.connect(self._note_change)
        desk.scheme_changed.connect(self._note_scheme)

    def refresh(self) -> None:
        """Load what the page shows. Not called for a change whose `source` is the page itself."""

    def start_over(self) -> None:
        """Forget what belongs to the scheme before; `refresh` follows."""

    def reveal(self, request: object) -> None:
        """Show what another page asked for with `Desk.go`."""

    def perform(self, action: str) -> None:
        """Do an action that the page has offered."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._note_change()

    def _note_scheme(self) -> None:
        self.start_over()
        self._note_change()

    def _note_change(self, source: object = None) -> None:
        if source is not self:
            self._stale = not self.isVisible()
            if not self._stale:
                self.refresh()


class Panel(QFrame):
    """A titled card. Add to `body`, and put small controls in `header`, to the right of the title."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.title = ElidedLabel(role="section")
        self.header = row(self.title, None)
        self.body = column(*parts)
        layout = column(self.header, spacing=6)
        layout.addLayout(self.body, 1)
        layout.setContentsMargins(12, 10, 12, 10)
        self.setLayout(layout)
        self.set_title(title)

    def set_title(self, title: str) -> None:
        self.title.say(title)
        self.setAccessibleName(title)


class EmptyState(QWidget):
    """Why there is nothing here, and what to do about it."""

    def __init__(self, title: str = "", text: str = "", icon: str = "inbox") -> None:
        super().__init__()
        self._picture = Picture(icon, 36)
        self.title = Label(title, "heading", wrap=True)
        self.text = Label(text, "muted", wrap=True)
        for part in (self._picture, self.title, self.text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._action: Callable[[], object] | None = None
        self.button = Button("", lambda: self._action and self._action(), "primary")
        self.button.hide()
        self.setLayout(column(None, self._picture, self.title, self.text, row(None, self.button, None), None))
        self.setContentsMargins(16, 4, 16, 4)

    def say(
        self,
        title: str,
        text: str = "",
        icon: str = "inbox",
        action: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        """`action` is a button's text and what it does."""
        self.title.setText(title)
        self.text.setText(text)
        self._picture.show_icon(icon)
        self._action = action[1] if action else None
        self.button.setText(action[0] if action else "")
        self.button.setVisible(bool(action))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture.setVisible(self.height() > self.fontMetrics().height() * 10)


class Placeholder(QStackedWidget):
    """Shows its content, or an `EmptyState` in its place."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.empty = EmptyState()
        # It takes the room that the content has, and asks for none of its own.
        self.empty.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.addWidget(content)
        self.addWidget(self.empty)

    def say(
        self,
        title: str,
        text: str = "",
        icon: str = "inbox",
        action: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        self.empty.say(title, text, icon, action)
        self.setCurrentWidget(self.empty)

    def show_content(self) -> None:
        self.setCurrentWidget(self.content)


class Splitter(QSplitter):
    """Panels side by side, or stacked, whose sizes are remembered under `name`."""

    def __init__(
        self,
        name: str = "",
        parts: Sequence[QWidget] = (),
        shares: Sequence[int] = (),
        vertical: bool = False,
    ) -> None:
        super().__init__(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(10)
        self.splitterMoved.connect(self._remember)
        if parts:
            self.hold(*parts)
            self.arrange(name, shares)

    def hold(self, *parts: QWidget) -> None:
        for part in parts:
            self.addWidget(part)

    def arrange(self, name: str, shares: Sequence[int]) -> None:
        """Take the sizes remembered under `name`, or else these shares."""
        # Sizes larger than any screen are scaled down in proportion.
        self.setSizes([10_000 * share // sum(shares) for share in shares])
        self._state = Setting(f"layout/{name}", QByteArray())
        self.restoreState(self._state.get())

    def _remember(self) -> None:
        self._state.set(self.saveState())


def scrolling(layout: QLayout) -> QScrollArea:
    """The layout in an area that scrolls up and down."""
    content = QWidget()
    content.setObjectName("scrolled")
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setAccessibleName(area.tr("Contents"))
    area.setWidget(content)
    return area
