"""A button that teaches its key."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy

from classmark.ui.widgets import Button, ElidedLabel, Label, row


class KeyButton(Button):
    """Never takes the focus, which stays where the keys are read."""

    def __init__(self, text: str, key: str, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, "quiet")
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # On a small screen its words give way, and the key stays.
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._layout = row(Label(key, "key"), ElidedLabel(text), spacing=5, margin=4)
        self._layout.setContentsMargins(6, 4, 6, 4)
        self.setLayout(self._layout)

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()
