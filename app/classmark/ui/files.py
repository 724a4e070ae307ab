"""Naming the file of a case-base."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from classmark.domain.errors import ClassmarkError
from classmark.ui.desk import Desk
from classmark.ui.widgets import choose_save_path

SUFFIX = ".classmark"


def case_base_filter() -> str:
    return QCoreApplication.translate("files", "Case-bases (*.classmark)")


def choose_new_case_base(parent: QWidget, desk: Desk, name: str, title: str = "") -> Path | None:
    title = title or QCoreApplication.translate("files", "New case-base")
    path = choose_save_path(parent, title, name + SUFFIX, case_base_filter(), replace=False)
    if path and path.exists():
        taken = QCoreApplication.translate(
            "files", "{0} exists already and is never replaced; choose another name."
        )
        desk.show_error(ClassmarkError(taken.format(path.name)))
        return None
    return path
