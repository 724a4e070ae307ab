"""Saying once what a look-up sends, before anything is sent."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from classmark.formats.sru import Catalogue
from classmark.ui.settings import Setting
from classmark.ui.widgets import Dialog, Label
from classmark.workflows.books import catalogues

# Whether the user has been told, and has agreed.
AGREED = Setting("look-up/agreed", False)
# Whether Enter after an ISBN, which a scanner presses, looks it up online. Until agreed, it asks first.
ON_SCAN = Setting("look-up/on_scan", True)


def with_consent(parent: QWidget, go_on: Callable[[list[Catalogue]], object]) -> Dialog | None:
    """Returns the question, if it had to be put."""
    asked = catalogues.in_use()
    if AGREED.get():
        go_on(asked)
        return None

    def agree() -> None:
        AGREED.set(True)
        go_on(asked)

    question = Dialog(parent, parent.tr("Look books up in other catalogues?"))
    message = Label(catalogues.what_is_sent(asked), wrap=True)
    question.body.addWidget(message)
    # Enter does not agree, since a scanner presses it without reading.
    question.add_button(parent.tr("&Look up"), question.accept)
    question.add_close(parent.tr("Not now"))
    question.accepted.connect(agree)
    question.open()
    message.setFocus()
    return question
