"""The frame of every dialog, short messages, and choosing files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, QStandardPaths, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QWidget

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.ui import settings
from classmark.ui.desk import Desk
from classmark.ui.widgets.bars import JobBar
from classmark.ui.widgets.basics import Button, Label, column, row


class Dialog(QDialog):
    """A heading, a line of explanation, `body`, a `problem` banner, a `job_bar` and buttons.

    Show it with `open()`, never `exec()`, so that the window's events keep their order.
    """

    def __init__(self, parent: QWidget | None, title: str, text: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.heading = Label(title, "title", wrap=True)
        self.explanation = Label(text, "muted", wrap=True)
        self.body = column(spacing=10)
        self.problem = Label(role="danger", wrap=True)
        self.job_bar = JobBar()
        self.buttons = QDialogButtonBox()
        layout = column(column(self.heading, self.explanation, spacing=2), spacing=14, margin=20)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.problem)
        self.footer = row(self.job_bar, self.buttons)
        layout.addLayout(self.footer)
        self.setLayout(layout)
        self.explanation.say(text)
        self.problem.hide()
        self.setMinimumWidth(460)

    def add_button(self, text: str, clicked: Callable[[], object], primary: bool = False) -> Button:
        """Enter presses the primary button. No button closes the dialog unless `clicked` does."""
        button = Button(text, clicked, "primary" if primary else "")
        roles = QDialogButtonBox.ButtonRole
        self.buttons.addButton(button, roles.AcceptRole if primary else roles.ActionRole)
        button.setDefault(primary)
        return button

    def add_close(self, text: str = "") -> Button:
        button = Button(text or self.tr("Cancel"), self.reject)
        self.buttons.addButton(button, QDialogButtonBox.ButtonRole.RejectRole)
        return button

    def show_failure(self, desk: Desk, error: Exception) -> None:
        """What the user can mend is said here. A cancellation or a fault of ours goes to the window."""
        if isinstance(error, ClassmarkError) and not isinstance(error, CancelledError):
            self.problem.say(str(error))
        else:
            desk.show_error(error)

    def open(self) -> None:
        # The buttons are made first, and would otherwise take the focus from the first field.
        fields = (
            field for field in self.findChildren(QLineEdit) if field.isEnabled() and field.isVisibleTo(self)
        )
        if self.focusWidget() is None and (first := next(fields, None)):
            first.setFocus()
        super().open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The window's shortcuts do not reach into a modal dialog.
        if event.key() == Qt.Key.Key_F1 and (desk := _desk_above(self)):
            desk.trigger("manual")
        else:
            super().keyPressEvent(event)

    def fit(self, width: int, height: int) -> None:
        """Take this size, or what the screen has room for."""
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - QSize(24, 48)))

    def reject(self) -> None:
        self.job_bar.cancel()
        super().reject()


def _desk_above(widget: QWidget) -> Desk | None:
    while above := widget.parentWidget():
        widget = above
    return widget.findChild(Desk)


def tell(parent: QWidget, title: str, text: str) -> Dialog:
    dialog = _message(parent, title, text)
    dialog.add_button(dialog.tr("OK"), dialog.accept, primary=True)
    dialog.open()
    return dialog


def confirm(parent: QWidget, title: str, text: str, verb: str, confirmed: Callable[[], object]) -> Dialog:
    dialog = _message(parent, title, text)
    dialog.add_button(verb, dialog.accept, primary=True)
    dialog.add_close()
    dialog.accepted.connect(confirmed)
    dialog.open()
    return dialog


def _message(parent: QWidget, title: str, text: str) -> Dialog:
    dialog = Dialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    message = Label(text, wrap=True)
    message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    dialog.body.addWidget(message)
    return dialog


def choose_files(parent: QWidget, title: str, filters: str = "", several: bool = False) -> list[Path]:
    """Existing files; none if the user cancels."""
    if several:
        names = QFileDialog.getOpenFileNames(parent, title, _folder(), filters)[0]
    else:
        names = [QFileDialog.getOpenFileName(parent, title, _folder(), filters)[0]]
    paths = [Path(name) for name in names if name]
    if paths:
        settings.FOLDER.set(str(paths[0].parent))
    return paths


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _folder())
    return Path(name) if name else None


def choose_save_path(
    parent: QWidget, title: str, name: str, filters: str = "", replace: bool = True
) -> Path | None:
    """Where to write. A name typed without an extension gets that of `name`."""
    dialog = QFileDialog(parent, title, str(Path(_folder(), name)), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replace)
    dialog.setDefaultSuffix(Path(name).suffix)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        settings.FOLDER.set(str(chosen.parent))
    return chosen


def documents_folder() -> Path:
    name = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(name) if name and Path(name).is_dir() else Path.home()


def _folder() -> str:
    last = settings.FOLDER.get()
    return last if last and Path(last).is_dir() else str(documents_folder())
