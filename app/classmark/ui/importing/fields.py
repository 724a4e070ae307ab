"""The left of the import preview: what each column, or which field, is taken for."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLayout, QScrollArea

from classmark.domain.reading import ReadOptions
from classmark.domain.scheme import Kind
from classmark.formats.columns import ROLES
from classmark.ui.widgets import ElidedLabel, Field, Label, Panel, column, combo, scrolling
from classmark.workflows.importing.plans import UNKNOWN_TEXT, Look


class RoleBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the list of columns must not change the one that passes under the pointer.
        event.ignore()


class FieldsPanel(Panel):
    corrected = Signal(ReadOptions)

    def __init__(self) -> None:
        super().__init__()
        self.roles: dict[str, RoleBox] = {}
        self.class_field: QComboBox | None = None
        self.format: Label | None = None
        self.plain: QCheckBox | None = None
        self._options = ReadOptions()
        self._built: object = None
        self._area: QScrollArea | None = None

    def show_look(self, look: Look, options: ReadOptions, identity: object) -> None:
        """The widgets are made anew only for another file, so that the focus stays where it is."""
        reading, self._options = look.reading, look.options
        if identity != self._built:
            self._built, self.roles, self.class_field = identity, {}, None
            self.format = self.plain = None
            title = self.tr("How the columns are understood") if reading.columns else self.tr("What is read")
            remembered = look.options.roles and not options.roles
            self.set_title(self.tr("The columns, as you corrected them before") if remembered else title)
            if self._area:
                self._area.deleteLater()
                self._area.hide()
            self._area = scrolling(self._columns(look) if reading.columns else self._fields(look))
            self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.body.addWidget(self._area)
        for header, role in reading.columns:
            self.roles[header].setCurrentIndex(self.roles[header].findData(role))
        if self.format:
            self.format.setText(reading.format)
        if self.class_field:
            self.class_field.setCurrentText(reading.class_field)

    def assign(self, header: str, role: str) -> None:
        # The latest correction comes last, and so wins a role that only one column can have.
        roles = {other: its for other, its in self._options.roles.items() if other != header}
        self.corrected.emit(replace(self._options, roles=roles | {header: role}))

    def _columns(self, look: Look) -> QLayout:
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(4)
        for place, (header, _) in enumerate(look.reading.columns):
            box = self.roles[header] = RoleBox()
            box.setAccessibleName(self.tr("Column {0}").format(header))
            box.setMaxVisibleItems(len(ROLES) + 1)
            box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            for role, caption in {"": self.tr("Only carried along"), **ROLES}.items():
                box.addItem(caption, role)
            box.activated.connect(
                lambda _, header=header: self.assign(header, self.roles[header].currentData())
            )
            example = ElidedLabel(look.examples.get(header, self.tr("(empty)")), "small")
            grid.addLayout(column(ElidedLabel(header, "strong"), example, spacing=0), place, 0)
            grid.addWidget(box, place, 1)
        layout = column(grid, None)
        layout.setContentsMargins(0, 0, 6, 0)
        return layout

    def _fields(self, look: Look) -> QLayout:
        reading = look.reading
        self.format = Label(reading.format, "strong", wrap=True)
        layout = column(Label(self.tr("Format"), "muted"), self.format, spacing=4)
        if reading.format == UNKNOWN_TEXT or look.options.plain:
            self.plain = QCheckBox(self.tr("It is &plain text, or a list of terms"))
            self.plain.setChecked(look.options.plain)
            self.plain.toggled.connect(lambda plain: self._correct(replace(self._options, plain=plain)))
            layout.addSpacing(10)
            layout.addWidget(self.plain)
        if reading.class_fields:
            box = self.class_field = combo(
                self.tr("Field with your own class"), ((name, name) for name in reading.class_fields)
            )
            box.setEditable(True)
            editor = Field(self.tr("None; or for example {0}").format(reading.class_fields[0]))
            box.setLineEdit(editor)
            box.activated.connect(self._choose_field)
            editor.editingFinished.connect(self._choose_field)
            hint = Label(
                self.tr("Choose one, or type its tag. It is never used as evidence."), "small", wrap=True
            )
            layout.addSpacing(10)
            for part in (Label(box.accessibleName(), "muted"), box, hint):
                layout.addWidget(part)
        if reading.kind is Kind.TERMS and reading.format not in ("PubTator", "brat", "BioC", "list of terms"):
            filters = [("languages", self.tr("Only these languages"), "en, de")]
            if reading.format == "UMLS":
                filters += [("sources", self.tr("Only these sources"), "MSH, NCI")]
                filters += [("types", self.tr("Only these semantic types"), "T121, T126")]
            for name, title, example in filters:
                layout.addSpacing(10)
                layout.addWidget(Label(title, "muted"))
                layout.addWidget(self._filter(name, title, example))
        layout.addStretch(1)
        return layout

    def _filter(self, name: str, title: str, example: str) -> Field:
        field = Field(self.tr("All; or for example {0}").format(example))
        field.setAccessibleName(title)
        field.setText(", ".join(getattr(self._options, name)))

        def correct() -> None:
            values: dict[str, Any] = {name: tuple(field.text().replace(",", " ").split())}
            self._correct(replace(self._options, **values))

        field.editingFinished.connect(correct)
        return field

    def _choose_field(self) -> None:
        if self.class_field:
            self._correct(replace(self._options, class_field=self.class_field.currentText().strip()))

    def _correct(self, options: ReadOptions) -> None:
        if options != self._options:
            self.corrected.emit(options)
