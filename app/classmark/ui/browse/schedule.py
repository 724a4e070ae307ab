"""The whole scheme as a tree to browse, over what is known of the highlighted class."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from classmark.ui.browse.tree import SchemeTree
from classmark.ui.desk import Desk
from classmark.ui.review import markup
from classmark.ui.widgets import RichText, column, is_enter
from classmark.workflows.library import browsing
from classmark.workflows.review.classes import Candidate, Description, describe


class SchedulePane(QWidget):
    """It reads the scheme only while it can be seen."""

    picked = Signal(Candidate)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._class_id, self._stale = "", True
        self.tree = SchemeTree()
        self.details = RichText(self.tr("About the highlighted class"))
        layout = column(spacing=6)
        layout.addWidget(self.tree, 4)
        layout.addWidget(self.details, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.tree)
        self.tree.moved.connect(self._describe)
        self.tree.doubleClicked.connect(self.pick)
        desk.changed.connect(self._refresh)
        desk.scheme_changed.connect(self._refresh)

    def show_class(self, class_id: str) -> None:
        if self.isVisible():
            self.tree.go_to(class_id)
            self._describe(class_id)
        self._class_id = class_id

    def pick(self) -> None:
        """Choose the highlighted class. A heading, which nothing can be classed under, unfolds."""

        def arrive(found: Description) -> None:
            if found.assignable:
                self.picked.emit(found.candidate)
            else:
                self.tree.expand(self.tree.currentIndex())

        if self._class_id:
            self._desk.ask(partial(describe, scheme=self._desk.scheme, class_id=self._class_id), arrive)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.pick()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh() if self._stale else self.show_class(self._class_id)

    def _refresh(self) -> None:
        def arrive(nodes: list[browsing.Node]) -> None:
            self.tree.show_nodes(nodes)
            self.show_class(self._class_id)

        self._stale = not self.isVisible()
        if not self._stale:
            read = partial(browsing.tree, scheme=self._desk.scheme, unused=True)
            self._desk.ask(read, arrive, key=self.tree, later=True)

    def _describe(self, class_id: str) -> None:
        def arrive(found: Description) -> None:
            name = f"{class_id}  {found.candidate.caption}"
            terms = self.tr("Holds: {0}").format("; ".join(found.terms)) if found.terms else ""
            wording = self.tr("In the scheme’s words: {0}").format(found.wording) if found.wording else ""
            parts = ((name, "accent"), (wording, ""), (found.note, "muted"), (terms, "small"))
            self.details.show_html("".join(markup.paragraph(*part) for part in parts))

        self._class_id = class_id
        self._desk.ask(partial(describe, scheme=self._desk.scheme, class_id=class_id), arrive, key=self)
