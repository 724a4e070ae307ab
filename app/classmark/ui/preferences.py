"""The curator's name, the theme and the size of text."""

import getpass

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from classmark.ui import settings, theme
from classmark.ui.desk import Desk
from classmark.ui.widgets import Dialog, Label, combo


class PreferencesDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, self.tr("Preferences"))
        self._desk = desk
        self.curator = QLineEdit(settings.CURATOR.get(), placeholderText=getpass.getuser())
        looks = ((self.tr("As the system"), "system"), (self.tr("Light"), "light"), (self.tr("Dark"), "dark"))
        self.look = combo(self.tr("Theme"), looks, settings.THEME.get())
        self.size_box = QSpinBox(suffix=self.tr(" pt"))
        self.size_box.setRange(theme.SMALLEST_FONT, theme.LARGEST_FONT)
        self.size_box.setValue(round(theme.font().pointSizeF()))
        self.curator.setAccessibleName(self.tr("Your name"))
        self.size_box.setAccessibleName(self.tr("Text size"))
        form = QFormLayout()
        form.addRow(self.tr("Your &name"), self.curator)
        form.addRow("", Label(self.tr("Recorded with each decision, and written into exports."), "small"))
        form.addRow(self.tr("&Theme"), self.look)
        form.addRow(self.tr("Text &size"), self.size_box)
        self.body.addLayout(form)
        self.add_button(self.tr("Save"), self._save, primary=True)
        self.add_close()

    def _save(self) -> None:
        name = self.curator.text().strip()
        settings.CURATOR.set(name)
        settings.THEME.set(self.look.currentData())
        size = self.size_box.value()
        settings.FONT_SIZE.set(0 if size == round(theme.system_font_size()) else size)
        if self._desk.path:
            self._desk.change(lambda workspace: setattr(workspace, "curator", name or getpass.getuser()))
        self.accept()
        theme.apply()
