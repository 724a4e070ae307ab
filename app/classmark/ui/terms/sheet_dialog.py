"""What an expert changed in the sheet, to be ticked and applied as one step."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.terms.dialogs import TermDialog
from classmark.workflows.terms.expert_sheet import Returned, apply_changes
from classmark.workflows.workspace import Workspace


class SheetDialog(TermDialog):
    def __init__(
        self, desk: Desk, parent: QWidget, returned: Returned, done: Callable[[int], object]
    ) -> None:
        changes, clashes = returned.changes, sum(change.clash is not None for change in returned.changes)
        text = self.tr("Changes in {0}: {1:,}.").format(returned.file, len(changes))
        if clashes:
            text += " " + self.tr(
                "Those in cells that you have changed too ({0:,}) stand first, unticked."
            ).format(clashes)
        super().__init__(desk, parent, self.tr("The expert’s changes"), text, done)
        self._file, self._changes = returned.file, sorted(changes, key=lambda change: change.clash is None)
        headers = (
            self.tr("Entry"),
            self.tr("Column"),
            self.tr("As sent"),
            self.tr("The expert’s"),
            self.tr("Yours since"),
        )
        self.table = QTableWidget(len(changes), len(headers) - (not clashes))
        self.table.setAccessibleName(self.tr("The expert’s changes"))
        self.table.setHorizontalHeaderLabels(headers)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setMinimumSectionSize(theme.metrics().height() + 12)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for position, change in enumerate(self._changes):
            cells = (change.name, change.header, change.sent or "–", change.new or "–", change.clash or "")
            for at, item in enumerate(map(QTableWidgetItem, cells[: self.table.columnCount()])):
                if not at:
                    item.setCheckState(
                        Qt.CheckState.Checked if change.clash is None else Qt.CheckState.Unchecked
                    )
                self.table.setItem(position, at, item)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setCurrentCell(0, 0)
        self.remarks = QPlainTextEdit("\n".join(returned.remarks), readOnly=True, tabChangesFocus=True)
        self.remarks.setAccessibleName(self.tr("What cannot be applied"))
        self.remarks.setMaximumHeight(5 * theme.metrics().height())
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.remarks)
        self.remarks.setVisible(bool(returned.remarks))
        self.add_button(self.tr("Apply the ticked changes"), self._apply, primary=True).setEnabled(
            bool(changes)
        )
        self.add_close()
        self.table.setFocus()
        self.fit(1000, 560)

    def _apply(self) -> None:
        items = (self.table.item(position, 0) for position in range(len(self._changes)))
        ticked = [
            c
            for c, item in zip(self._changes, items, strict=True)
            if item and item.checkState() is Qt.CheckState.Checked
        ]
        scheme, file = self.scheme, self._file

        def work(workspace: Workspace) -> int:
            apply_changes(workspace, scheme, file, ticked)
            return 0

        self.accepted.connect(
            lambda: self.desk.notify(self.tr("Changes applied: {0:,}.").format(len(ticked)))
        )
        self.change(work)
