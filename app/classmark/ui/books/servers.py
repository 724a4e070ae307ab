"""The list of catalogues that look-ups ask."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from classmark.domain.errors import ClassmarkError
from classmark.formats.sru import Catalogue
from classmark.ui.desk import Desk
from classmark.ui.widgets import Button, Dialog, RowTable, TableView, column, row
from classmark.workflows.books import catalogues


class ServersDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        super().__init__(parent, "")
        self.setWindowTitle(self.tr("Catalogues"))
        self.heading.setText(self.tr("Catalogues for look-ups"))
        self.explanation.say(
            self.tr(
                "They are asked from the top until one has the book. Any SRU server that gives MARCXML"
                " will do, such as your own Koha or Alma; its administrator knows these settings."
            )
        )
        self._listed: list[Catalogue] = []
        self.table = RowTable[Catalogue]((self.tr("Catalogue"), self.tr("Asked")), self._cells)
        self.view = TableView(self.tr("Catalogues"), self.table, (0, 6))
        self.used = QCheckBox(self.tr("As&k this catalogue"))
        self.fields: dict[str, QLineEdit] = {}
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.addRow("", self.used)
        for name, text in (
            ("name", self.tr("&Name")),
            ("address", self.tr("&Address")),
            ("version", self.tr("SRU &version")),
            ("schema", self.tr("&Record schema")),
            ("isbn_index", self.tr("&ISBN index")),
            ("title_index", self.tr("&Title index")),
            ("author_index", self.tr("Aut&hor index")),
        ):
            field = self.fields[name] = QLineEdit()
            field.setAccessibleName(text.replace("&", ""))
            field.textEdited.connect(self._edit)
            form.addRow(text, field)
        buttons = row(
            Button(self.tr("N&ew"), self._new),
            Button(self.tr("Re&move"), self._remove),
            Button(self.tr("&Up"), lambda: self._move(-1)),
            Button(self.tr("&Down"), lambda: self._move(1)),
            None,
        )
        sides = row()
        sides.addLayout(column(self.view, buttons), 2)
        sides.addWidget(self._form, 3)
        self.body.addLayout(sides)
        self.add_button(self.tr("Save"), self._save, primary=True)
        self.add_button(self.tr("Restore the &standard ones"), self._restore)
        self.add_close()
        self.used.clicked.connect(self._edit)
        self.view.current_changed.connect(self._show)
        try:
            self._listed = catalogues.load()
        except ClassmarkError as error:
            self.problem.say(str(error))
        self._list(0)
        self.view.setFocus()
        self.fit(920, 470)

    def _cells(self, catalogue: Catalogue) -> tuple[str, str]:
        return catalogue.name, self.tr("yes") if catalogue.used else self.tr("no")

    def _list(self, position: int) -> None:
        self.table.set_rows(self._listed)
        self.view.select(min(position, len(self._listed) - 1))
        self._show()

    def _show(self) -> None:
        catalogue = self.table.row_at(self.view.position)
        self._form.setEnabled(catalogue is not None)
        self.used.setChecked(bool(catalogue and catalogue.used))
        for name, field in self.fields.items():
            field.setText(getattr(catalogue, name, ""))
            field.setCursorPosition(0)

    def _edit(self) -> None:
        name, address, version, schema, isbn, title, author = (f.text().strip() for f in self.fields.values())
        edited = Catalogue(name, address, version, schema, isbn, title, author)
        self._listed[self.view.position] = replace(edited, used=self.used.isChecked())
        self.view.viewport().update()

    def _new(self) -> None:
        self._listed.insert(0, Catalogue(self.tr("Our catalogue"), ""))
        self._list(0)
        self.fields["name"].setFocus()
        self.fields["name"].selectAll()

    def _remove(self) -> None:
        if (position := self.view.position) >= 0:
            del self._listed[position]
            self._list(position)

    def _move(self, by: int) -> None:
        position = self.view.position
        if position >= 0 and 0 <= position + by < len(self._listed):
            self._listed.insert(position + by, self._listed.pop(position))
            self._list(position + by)

    def _restore(self) -> None:
        """The user's own stay, ahead of them."""
        names = {catalogue.name for catalogue in catalogues.STANDARD}
        self._listed = [*(own for own in self._listed if own.name not in names), *catalogues.STANDARD]
        self._list(0)

    def _save(self) -> None:
        try:
            catalogues.save(self._listed)
        except ClassmarkError as error:
            self.problem.say(str(error))
        else:
            self.accept()
