"""A scheme's new edition: load it, see the affected cases with a successor each, and move them."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from classmark.domain.progress import Progress
from classmark.ui.curation.class_picker import ClassPicker
from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.desk import Desk
from classmark.ui.widgets import (
    Button,
    ElidedLabel,
    Label,
    Panel,
    RowTable,
    TableView,
    choose_files,
    column,
    row,
)
from classmark.workflows.library.editions import (
    EditionReport,
    Move,
    apply_moves,
    load_edition,
    suggest_moves,
    write_moves,
)
from classmark.workflows.workspace import Workspace


class _FileChoice(QWidget):
    changed = Signal()

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self.path: Path | None = None
        self._title, self._hint = title, hint
        self._name = ElidedLabel(hint, "muted")
        button = Button(self.tr("Choose…"), self._choose)
        button.setAccessibleName(title)
        layout = row(button)
        layout.addLayout(column(Label(title, "strong"), self._name, spacing=0), 1)
        self.setLayout(layout)

    def set_path(self, path: Path | None) -> None:
        self.path = path
        self._name.setText(path.name if path else self._hint)
        self.changed.emit()

    def _choose(self) -> None:
        for path in choose_files(self, self._title):
            self.set_path(path)


class EditionDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        text = self.tr(
            "Loading changes no case, but a cancelled number is no longer suggested."
            " Cases move only when you say so."
        )
        super().__init__(desk, parent, self.tr("New edition of {0}").format(desk.scheme), text)
        self.classes = _FileChoice(self.tr("The new classes"), self.tr("Columns: id, label, parent"))
        self.cancellations = _FileChoice(
            self.tr("Cancelled numbers"), self.tr("Columns: cancelled, successors")
        )
        self.load_button = Button(self.tr("&Load"), self._load)
        self.load_button.setEnabled(False)
        files = row()
        for choice in (self.classes, self.cancellations):
            files.addWidget(choice, 1)
            choice.changed.connect(lambda: self.load_button.setEnabled(any(self._paths)))
        files.addWidget(self.load_button)
        self.loaded = Label(role="good", wrap=True)
        self.body.insertWidget(0, Panel(self.tr("Either file, or both"), files, self.loaded))
        self.loaded.hide()
        self.summary = Label(role="muted", wrap=True)
        self.rows: RowTable[Move] = RowTable(
            (self.tr("Case"), self.tr("Cancelled"), self.tr("Moves to"), self.tr("Why")),
            lambda move: (move.item.name, move.old, move.new or self.tr("(stays)"), move.reason),
        )
        self.table = TableView(self.tr("Affected cases"), self.rows, (0, 11, 11, 44))
        self.table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.table.chosen.connect(self._pick)
        tools = row(
            Button(self.tr("Choose a &class…"), self._pick),
            Button(self.tr("Leave as it &is"), lambda: self._set("")),
        )
        tools.addWidget(self.summary, 1)
        self.content.setLayout(column(self.table, tools))
        self.save_button = self.add_button(self.tr("&Save as a table…"), self._save)
        self.apply_button = self.add_button(self.tr("&Move the cases"), self._apply, primary=True)
        self.add_close(self.tr("Close"))
        self._show([])
        self._list_moves()

    @property
    def _paths(self) -> tuple[Path | None, Path | None]:
        return self.classes.path, self.cancellations.path

    def say_instead(self, reason: str) -> None:
        self._show(list(self.rows.rows))
        self.problem.say(reason)

    def _load(self) -> None:
        scheme, paths = self.scheme, self._paths

        def finish(report: EditionReport) -> None:
            text = self.tr(
                "The edition is loaded. New classes: {0:,}. Cancelled: {1:,}. Cases affected: {2:,}."
            )
            self.loaded.say(text.format(report.added, report.cancelled, report.affected))
            for choice in (self.classes, self.cancellations):
                choice.set_path(None)
            self._list_moves()

        self.work(
            self.tr("Loading the edition"),
            lambda workspace, _: load_edition(workspace, scheme, *paths),
            finish,
            changes=True,
        )

    def _list_moves(self) -> None:
        scheme = self.scheme

        def suggest(workspace: Workspace, progress: Progress) -> list[Move]:
            return suggest_moves(workspace, scheme, progress)

        self.placeholder.say(self.tr("Looking for cases in cancelled classes"), icon="clock")
        self.work(self.tr("Finding successors"), suggest, self._show)

    def _show(self, moves: list[Move], position: int = 0) -> None:
        self.rows.set_rows(moves)
        moving = [move for move in moves if move.new]
        self.save_button.setEnabled(bool(moves))
        self.apply_button.setEnabled(bool(moving))
        if not moves:
            hint = self.tr(
                "Cases whose number an edition cancels are listed here, each with a suggested successor."
            )
            self.placeholder.say(self.tr("No case is in a cancelled class"), hint, "done")
            return
        text = self.tr(
            "To move: {0:,} of {1:,}. Moved on a suggestion alone, and so marked unreviewed: {2:,}."
        )
        self.summary.setText(text.format(len(moving), len(moves), sum(not move.certain for move in moving)))
        self.placeholder.show_content()
        self.table.select(position)
        self.table.setFocus()

    def _pick(self) -> None:
        if move := self.rows.row_at(self.table.position):
            ClassPicker(
                self.desk, self, self.tr("In place of {0}").format(move.old), self._set, move.successors
            ).open()

    def _set(self, class_id: str) -> None:
        moves = list(self.rows.rows)
        for index in self.table.selectionModel().selectedRows():
            moves[index.row()] = replace(
                moves[index.row()], new=class_id, certain=True, reason=self.tr("Your choice.")
            )
        self._show(moves, self.table.position)

    def _apply(self) -> None:
        def finish(count: int) -> None:
            self.loaded.say(self.tr("Cases moved: {0:,}. Undo takes them all back.").format(count))
            self._list_moves()

        scheme, moves = self.scheme, self.rows.rows
        self.work(
            self.tr("Moving"),
            lambda workspace, _: apply_moves(workspace, scheme, moves),
            finish,
            changes=True,
        )

    def _save(self) -> None:
        moves = self.rows.rows
        self.save_table(
            self.tr("Save the moves"),
            "moves.csv",
            lambda workspace, path: write_moves(workspace, moves, path),
        )
