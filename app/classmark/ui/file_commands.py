"""The File menu: creating, opening and copying case-bases, and bringing files into them."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from classmark.domain.progress import Progress
from classmark.ui.desk import Desk
from classmark.ui.files import SUFFIX, case_base_filter, choose_new_case_base
from classmark.ui.widgets import choose_files, choose_folder


class FileCommands(QObject):
    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window, self._desk = window, desk

    def new(self) -> None:
        if path := choose_new_case_base(self._window, self._desk, self.tr("My case-base")):
            self._desk.open(path, create=True)

    def choose(self) -> None:
        filters = f"{case_base_filter()};;{self.tr('All files (*)')}"
        for path in choose_files(self._window, self.tr("Open a case-base"), filters):
            self.receive([path])

    def sample(self) -> None:
        def build(progress: Progress) -> Path:
            from classmark.workflows.sample import sample_path

            return sample_path(progress)

        self._desk.aside(self.tr("Preparing the sample"), build, self._desk.open, key=self)

    def choose_imports(self) -> None:
        self.receive(choose_files(self._window, self.tr("Import records, abstracts or terms"), several=True))

    def choose_texts(self) -> None:
        if folder := choose_folder(self._window, self.tr("Import a folder of texts")):
            self.receive([folder])

    def receive(self, paths: Sequence[Path]) -> None:
        """Files that were chosen, dropped or named: a case-base opens, and others are imported."""
        paths = [path.absolute() for path in paths]
        bases = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in bases]
        if bases:
            self._desk.open(bases[0], done=lambda: self.receive(others))
        elif others:
            from classmark.ui.importing.dialog import ImportDialog

            ImportDialog(self._desk, self._window, others).open()

    def save_copy(self) -> None:
        assert self._desk.path
        name = self.tr("{0} copy").format(self._desk.path.stem) + f" {date.today()}"
        if path := choose_new_case_base(self._window, self._desk, name, self.tr("Save a copy")):
            self._desk.run(
                self.tr("Saving a copy"),
                lambda workspace, _: workspace.save_copy(path),
                lambda _: self._desk.notify(self.tr("A copy is saved as {0}.").format(path)),
            )
