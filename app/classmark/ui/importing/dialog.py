"""The import preview: nothing is stored until the curator has seen how the files are understood."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.domain.reading import ReadOptions
from classmark.domain.scheme import Kind
from classmark.ui.desk import Desk
from classmark.ui.files import SUFFIX, choose_new_case_base
from classmark.ui.importing.fields import FieldsPanel
from classmark.ui.importing.lines import LinesPanel
from classmark.ui.importing.report import ReportDialog
from classmark.ui.schemes.naming import NameDialog, describe_scheme
from classmark.ui.widgets import Button, Dialog, ElidedLabel, Label, combo, documents_folder, row
from classmark.workflows.importing.plans import Look, Plan, import_planned, look
from classmark.workflows.importing.references import import_references
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.sample import is_sample


def _free_name(source: Path) -> Path:
    stem = source.name.partition(".")[0] or "case-base"
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(path for name in names if not (path := documents_folder() / f"{name}{SUFFIX}").exists())


class ImportDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget, paths: Sequence[Path]) -> None:
        super().__init__(parent, "")
        self.setWindowTitle(self.tr("Import"))
        self._desk, self._window = desk, parent
        self._plans = [Plan(path) for path in paths]
        self._looks: dict[int, Look] = {}
        self.look: Look | None = None
        # The user's records never join the sample.
        self.new_base = _free_name(paths[0]) if desk.path is None or is_sample(desk.path) else None
        several = self.tr("Import {0} files").format(len(paths))
        self.heading.setText(several if paths[1:] else self.tr("Import {0}").format(paths[0].name))
        self.file = combo(self.tr("File"), ((path.name, None) for path in paths))
        self.fields, self.lines = FieldsPanel(), LinesPanel()
        self.classified = QRadioButton(self.tr("&Classified already"))
        self.unclassified = QRadioButton(self.tr("&To classify"))
        self.reference = QRadioButton(self.tr("&Another library’s"))
        self._purposes = {
            self.classified: self.tr("Those with a class become precedents."),
            self.unclassified: self.tr("Every one waits for your decision."),
            self.reference: self.tr("A reference: precedents, but not on your shelves or in your exports."),
        }
        self._meaning = ElidedLabel()
        # Abstracts without classes are asked what they are for, in place of the above.
        self.uses = {
            Kind.DOCUMENTS: QRadioButton(self.tr("&Sorting into subject categories")),
            Kind.TERMS: QRadioButton(self.tr("&Finding terms")),
        }
        self._question = Label(role="section")
        self.scheme = combo(self.tr("Scheme"))
        self.hint = Label(role="info", wrap=True)
        self._target = ElidedLabel()
        self._lay_out()
        self.go = self.add_button(self.tr("Import"), self._start, primary=True)
        self.add_close()
        self.file.activated.connect(self._read)
        self.fields.corrected.connect(self._correct)
        self.scheme.activated.connect(self._choose_scheme)
        self.fit(1120, 690)
        self.lines.say(self.tr("Reading the file…"))
        self._read()

    @property
    def _plan(self) -> Plan:
        return self._plans[self.file.currentIndex()]

    def reject(self) -> None:
        """While the import runs, this asks it to stop; the dialog stays until it has."""
        if self.job_bar.job and not self.job_bar.job.ended and self.job_bar.job.title:
            self.job_bar.cancel()
        else:
            super().reject()

    def _lay_out(self) -> None:
        if self.file.count() > 1:
            note = Label(
                self.tr("Files that you do not look at are read like the first of their kind."), "muted"
            )
            self.body.addLayout(row(self.file, note, None))
        panels = row(spacing=10)
        panels.addWidget(self.fields, 36)
        panels.addWidget(self.lines, 64)
        self.body.addLayout(panels, 1)
        self.body.addWidget(self.hint)
        self.hint.hide()
        for buttons, chosen in (
            (self._purposes, self._choose_purpose),
            (self.uses.values(), self._choose_use),
        ):
            group = QButtonGroup(self)
            for button in buttons:
                group.addButton(button)
            group.buttonClicked.connect(chosen)
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(1, 1)
        rows = [
            (self._question, row(*self._purposes, *self.uses.values(), self._meaning, None, spacing=18)),
            (Label(self.tr("Scheme"), "section"), row(self.scheme, None)),
        ]
        if self.new_base:
            change = Button(self.tr("C&hange…"), self._choose_target, "quiet")
            rows.append((Label(self.tr("New case-base"), "section"), row(self._target, change, None)))
            self._target.setText(str(self.new_base))
            if self._desk.path:
                self.explanation.say(
                    self.tr("Your records never join the sample: they get a case-base of their own.")
                )
        for place, (title, controls) in enumerate(rows):
            grid.addWidget(title, place, 0)
            grid.addLayout(controls, place, 1)
        self.body.addLayout(grid)
        self._ask(of_abstracts=False)

    def _ask(self, of_abstracts: bool) -> None:
        self._question.setText(
            self.tr("These abstracts are for") if of_abstracts else self.tr("These records are")
        )
        for button in (*self._purposes, *self.uses.values()):
            button.setVisible(of_abstracts != (button in self._purposes))
        chosen = (text for button, text in self._purposes.items() if button.isChecked() and not of_abstracts)
        self._meaning.setText(next(chosen, ""))

    def _choose_use(self) -> None:
        if self.look:
            kind = next(kind for kind, button in self.uses.items() if button.isChecked())
            self._change(replace(self._plan, scheme=self.look.uses[kind]))

    def _change(self, plan: Plan) -> None:
        self._plans[self.file.currentIndex()] = plan
        self._read()

    def _correct(self, options: ReadOptions) -> None:
        self._change(replace(self._plan, options=options))

    def _choose_scheme(self) -> None:
        if name := self.scheme.currentData():
            self._change(replace(self._plan, scheme=name))
        elif self.look:
            self.scheme.setCurrentIndex(self.scheme.findData(self.look.scheme))
            NameDialog(
                self, list(self.look.schemes), lambda name: self._change(replace(self._plan, scheme=name))
            ).open()

    def _choose_purpose(self) -> None:
        self._plans[self.file.currentIndex()] = replace(self._plan, review=self.unclassified.isChecked())
        # A catalogue whose only class is in the column named after the scheme.
        if not self.unclassified.isChecked() and (header := self._supplied_column()):
            self.fields.assign(header, "class")
        else:
            self._read()

    def _supplied_column(self) -> str:
        if self.look is None or self.look.reading.class_field:
            return ""
        return next((header for header, role in self.look.reading.columns if role == self.look.scheme), "")

    def _choose_target(self) -> None:
        if self.new_base and (path := choose_new_case_base(self, self._desk, self.new_base.stem)):
            self.new_base = path
            self._target.setText(str(path))

    def _read(self) -> None:
        plan, current, index = self._plan, self._desk.scheme, self.file.currentIndex()
        self.go.setEnabled(False)

        def show(found: Look) -> None:
            self._looks[index] = found
            self._show(found)

        if self.new_base:
            self._desk.aside("", lambda _: look(None, plan), show, key=self, failed=self._unreadable)
        else:
            self._desk.ask(
                lambda workspace: look(workspace, plan, current), show, key=self, failed=self._unreadable
            )

    def _show(self, found: Look) -> None:
        first, self.look = self.look is None, found
        self.fields.show_look(found, self._plan.options, self._plan.path)
        self.fields.show()
        self.lines.show_look(found)
        self.scheme.clear()
        for name, stored in found.schemes.items():
            self.scheme.addItem(describe_scheme(name, stored), name)
        self.scheme.addItem(self.tr("A new scheme of my own…"), "")
        self.scheme.setCurrentIndex(self.scheme.findData(found.scheme))
        classes = any(line.classes for line in found.lines)
        self.reference.setEnabled(found.reading.kind is Kind.DOCUMENTS)
        if not self.reference.isChecked():
            (self.classified if classes and not self._plan.review else self.unclassified).setChecked(True)
        self._ask(of_abstracts=bool(found.uses) and not self.reference.isChecked())
        for kind, name in found.uses.items():
            self.uses[kind].setChecked(name == found.scheme)
        quiet = classes or found.problem or (found.uses and not self.uses[Kind.DOCUMENTS].isChecked())
        self.hint.say("" if quiet else self._why_no_class(found))
        self.problem.say(found.problem)
        self.go.setEnabled(not found.problem)
        if first and not found.problem:
            self.go.setFocus()

    def _why_no_class(self, found: Look) -> str:
        if header := self._supplied_column():
            text = self.tr(
                "“{0}” is read as a supplied number. If it is your own class, choose Classified already."
            )
            return text.format(header)
        if any(line.others for line in found.lines):
            return self.tr(
                "The values in the class field are no classes of this scheme. Is it the right scheme?"
            )
        if found.reading.columns or found.reading.class_fields:
            return self.tr(
                "No class was found here. If the file has your own classes, say on the left where."
            )
        return ""

    def _unreadable(self, error: Exception) -> None:
        self._fail(error)
        self.go.setEnabled(False)
        self.hint.hide()
        if self.file.currentIndex() not in self._looks:
            self.fields.hide()
            self.lines.say(
                self.tr("This file cannot be imported"), self.tr("Nothing has been changed."), "warning"
            )

    def _fail(self, error: Exception) -> None:
        self._set_running(False)
        if isinstance(error, ClassmarkError):
            self.problem.say(str(error), "info" if isinstance(error, CancelledError) else "danger")
        else:
            self._desk.show_error(error)

    def _set_running(self, running: bool) -> None:
        for part in (self.go, self.file, self.fields, self.scheme, *self._purposes, *self.uses.values()):
            part.setEnabled(not running)

    def _start(self) -> None:
        self._set_running(True)
        self.problem.hide()
        if self.new_base:
            self._desk.open(self.new_base, create=True, done=self._import, failed=self._fail)
        else:
            self._import()

    def _import(self) -> None:
        self.new_base = None
        if self.reference.isChecked():
            self._import_references()
            return
        seen = {
            index: (replace(self._plans[index], scheme=found.scheme), found)
            for index, found in self._looks.items()
        }
        plans = [seen.get(index, (plan, None)) for index, plan in enumerate(self._plans)]
        current = self._desk.scheme
        job = self._desk.run(
            self.tr("Importing"),
            lambda workspace, progress: import_planned(workspace, plans, current, progress),
            self._finish,
            changes=True,
            failed=self._fail,
        )
        self.job_bar.follow(job)

    def _import_references(self) -> None:
        """All the files, read like the one in view. It can take minutes, so it runs beside the other work."""
        assert self.look
        paths, seen = [plan.path for plan in self._plans], self.look
        job = self._desk.run(
            self.tr("Importing"),
            lambda workspace, progress: import_references(
                workspace, paths, seen.scheme, seen.options, progress
            ),
            lambda reports: self._desk.change(lambda _: reports, self._finish),
            failed=self._fail,
        )
        self.job_bar.follow(job)

    def _finish(self, reports: list[ImportReport]) -> None:
        self.accept()
        self._desk.set_scheme(reports[-1].scheme)
        ReportDialog(self._desk, self._window, reports).open()
