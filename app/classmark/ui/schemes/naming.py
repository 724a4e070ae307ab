"""What schemes are called."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from classmark.ui.widgets import Dialog

_TITLES = {
    "nlm": QT_TRANSLATE_NOOP("schemes", "NLM Classification"),
    "mesh-diseases": QT_TRANSLATE_NOOP("schemes", "MeSH disease categories"),
    "mesh-headings": QT_TRANSLATE_NOOP("schemes", "MeSH headings"),
    "umls": QT_TRANSLATE_NOOP("schemes", "UMLS semantic types"),
    "ddc": QT_TRANSLATE_NOOP("schemes", "Dewey Decimal Classification"),
    "lcc": QT_TRANSLATE_NOOP("schemes", "Library of Congress Classification"),
    "rvk": QT_TRANSLATE_NOOP("schemes", "Regensburger Verbundklassifikation"),
    "bk": QT_TRANSLATE_NOOP("schemes", "Basisklassifikation"),
}


def describe_scheme(name: str, stored: bool = True) -> str:
    title = QCoreApplication.translate("schemes", str(_TITLES[name])) if name in _TITLES else name
    return title if stored else QCoreApplication.translate("schemes", "{0} (to be added)").format(title)


class NameDialog(Dialog):
    def __init__(
        self, parent: QWidget, taken: Collection[str], named: Callable[[str], object], name: str = ""
    ) -> None:
        super().__init__(parent, self.tr("Name the new scheme"))
        self._taken, self._named = {other.casefold() for other in taken}, named
        self.name = QLineEdit(name, maxLength=60)
        self.name.setAccessibleName(self.tr("Name"))
        self.name.selectAll()
        self.body.addWidget(self.name)
        self.add_button(self.tr("OK"), self._finish, primary=True)
        self.add_close()

    def _finish(self) -> None:
        name = self.name.text().strip()
        if not name:
            self.problem.say(self.tr("A scheme needs a name."))
        elif name.casefold() in self._taken:
            self.problem.say(self.tr("There is a scheme named {0} already.").format(name))
        else:
            self.accept()
            self._named(name)
