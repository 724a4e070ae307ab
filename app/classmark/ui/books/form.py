"""The fields that describe a book."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from classmark.ui.books.subjects import SubjectsField
from classmark.ui.desk import Desk
from classmark.ui.widgets import Field, Label, combo, row
from classmark.workflows.books.form import FilledForm
from classmark.workflows.books.isbns import could_begin, in_text


def _parts(text: str, given: tuple[str, ...]) -> tuple[str, ...]:
    """A record's own names and subjects stay whole, even with a semicolon in them."""
    return given if text == "; ".join(given) else tuple(filter(None, map(str.strip, text.split(";"))))


class BookForm(QWidget):
    changed = Signal()
    # Enter in any field but the ISBN.
    finished = Signal()

    def __init__(self, desk: Desk, beside_isbn: QWidget) -> None:
        super().__init__()
        self._given = FilledForm()
        self.isbn = Field(self.tr("Scan or type it"))
        self.title = Field(self.tr("Title : subtitle"))
        self.authors = Field(self.tr("Surname, Forename; Surname, Forename"))
        entries = (
            (self.tr("as authors"), ""),
            (self.tr("as editors"), "title"),
            (self.tr("as a body"), "body"),
            (self.tr("as a meeting"), "meeting"),
        )
        self.main_entry = combo(self.tr("The names stand"), entries)
        self.main_entry.setToolTip(self.tr("An edited book takes its cutter from the title."))
        self.year = Field(self.tr("Year"))
        self.edition = Field(self.tr("Edition, such as 3rd ed."))
        self.subjects = SubjectsField(desk)
        self.subjects.setPlaceholderText(self.tr("The main subject first; then others"))
        self.year.setMaximumWidth(90)
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for text, field, *beside in (
            (self.tr("&ISBN"), self.isbn, beside_isbn),
            (self.tr("&Title"), self.title),
            (self.tr("&Names"), self.authors, self.main_entry),
            (self.tr("&Year"), self.year, self.edition),
            (self.tr("&Subjects"), self.subjects),
        ):
            label = Label(text)
            label.setBuddy(field)
            field.setAccessibleName(text.replace("&", ""))
            layout.addRow(label, row(field, *beside))
        layout.addRow("", self.subjects.completions)
        self.title.returnPressed.connect(self._enter_title)
        for field in (self.authors, self.year, self.edition):
            field.returnPressed.connect(self.finished)
        self.subjects.finished.connect(self.finished)
        self.isbn.textEdited.connect(self._move_title)
        for field in self.findChildren(Field):
            field.textChanged.connect(self.changed)
        self.main_entry.currentIndexChanged.connect(self.changed)

    @property
    def typed(self) -> FilledForm:
        authors = _parts(self.authors.text(), self._given.authors)
        return FilledForm(
            self.isbn.text(),
            self.title.text(),
            authors,
            self.main_entry.currentData() or ("person" if authors else ""),
            self.edition.text(),
            self.year.text(),
            _parts(self.subjects.text(), self._given.subjects),
        )

    def _move_title(self, text: str) -> None:
        """The form opens in the ISBN, and someone without a scanner may just type the title."""
        if not could_begin(text) and not self.title.text():
            self.isbn.clear()
            self.title.setFocus()
            self.title.setText(text)

    def _enter_title(self) -> None:
        """After a look-up that found nothing, the next book may be scanned into the title."""
        if number := in_text(self.title.text()):
            self.title.clear()
            self.isbn.setFocus()
            self.isbn.selectAll()
            self.isbn.insert(number)
            self.isbn.returnPressed.emit()
        else:
            self.finished.emit()

    def fill(self, form: FilledForm) -> None:
        """All but the ISBN, into which a scanner may be typing."""
        self._given = form
        for field, text in (
            (self.title, form.title),
            (self.authors, "; ".join(form.authors)),
            (self.edition, form.edition),
            (self.year, form.year),
            (self.subjects, "; ".join(form.subjects)),
        ):
            field.setText(text)
            field.setCursorPosition(0)
        self.main_entry.setCurrentIndex(max(self.main_entry.findData(form.main_entry), 0))
