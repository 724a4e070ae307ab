"""How the library makes its call numbers, and its Table G."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from classmark.domain.call_number import Cutter, Policy, example
from classmark.domain.errors import ClassmarkError
from classmark.domain.table_g import Place
from classmark.ui.desk import Desk
from classmark.ui.widgets import (
    Button,
    Dialog,
    Field,
    Label,
    Panel,
    RowTable,
    TableView,
    choose_files,
    column,
    combo,
    row,
    scrolling,
)
from classmark.workflows.shelving import policy
from classmark.workflows.workspace import Workspace


class PolicyDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None = None) -> None:
        super().__init__(parent, "")
        self.setWindowTitle(self.tr("Call numbers"))
        self.heading.setText(self.tr("How call numbers are made"))
        self._desk, self._scheme_name = desk, desk.scheme
        self._notation, self._guess = "", Policy()
        self._all_places: list[Place] = []
        self.table_g = self._build_table_g()
        parts = row(
            Panel(self.tr("After the class"), scrolling(self._build_policy())), self.table_g, spacing=12
        )
        self.body.addLayout(parts, 1)
        self.save_button = self.add_button(self.tr("Save"), self._save, primary=True)
        self.save_button.setEnabled(False)
        self.add_close(self.tr("Close"))
        self.fit(960, 560)
        self.cutter.setFocus()

        def load(workspace: Workspace) -> tuple[str, policy.Guess, Policy | None]:
            scheme = policy.shelved_scheme(workspace, self._scheme_name)
            return scheme.notation, policy.guessed(workspace, scheme), policy.chosen(workspace, scheme)

        desk.ask(load, lambda found: self._arrive(*found), failed=self._fail)
        self._ask_places()

    def _build_policy(self) -> QVBoxLayout:
        cutters = [
            (self.tr("A letter and digits: M85"), Cutter.TABLE),
            (self.tr("The first letters: MUL"), Cutter.LETTERS),
            (self.tr("None"), Cutter.NONE),
        ]
        self.cutter = combo(self.tr("Cutter"), cutters)
        self.work_mark = QCheckBox(self.tr("A &work mark for the title"))
        self.year = QCheckBox(self.tr("The &year"))
        self.place = QCheckBox(self.tr("A Table &G code for the place"))
        self.prefix = QLineEdit(placeholderText=self.tr("none"))
        self.prefix.setAccessibleName(self.tr("Prefix"))
        self.example = Label(role="heading", wrap=True)
        form = QFormLayout()
        form.addRow(self.tr("&Cutter"), self.cutter)
        for box in (self.work_mark, self.year, self.place):
            form.addRow(box)
            box.toggled.connect(self._show_example)
        form.addRow(self.tr("&Prefix"), self.prefix)
        self.cutter.currentIndexChanged.connect(self._show_example)
        self.prefix.textChanged.connect(self._show_example)
        again = Button(self.tr("Go by &our own call numbers"), lambda: self._fill(self._guess))
        note = Label(self.tr("Call numbers that exist stay as they are."), "muted", wrap=True)
        return column(form, self.example, note, row(again, None), None, spacing=12)

    def _build_table_g(self) -> Panel:
        unconfirmed = self.tr("unconfirmed")
        self.places = RowTable[Place](
            [self.tr("Code"), self.tr("Place"), ""],
            lambda p: (p.code, p.name, unconfirmed * (not p.confirmed)),
        )
        self.view = TableView(self.tr("Table G"), self.places, (8, 0, 14))
        self.place_name, self.code = Field(self.tr("Place")), Field(self.tr("Code"))
        self.code.setMaximumWidth(80)
        self.view.current_changed.connect(self._pick)
        self.place_name.textEdited.connect(self._list_places)
        self.code.returnPressed.connect(self._correct)
        correct = Button(
            self.tr("S&et"), self._correct, tip=self.tr("An empty code takes a correction back.")
        )
        load = Button(self.tr("&Load…"), self._load, tip=self.tr("A table with the columns code and place."))
        return Panel(self.tr("Table G"), self.view, row(self.place_name, self.code, correct, load))

    @property
    def shown(self) -> Policy:
        cutter = Cutter(self.cutter.currentData())
        work_mark = self.work_mark.isChecked() and cutter is Cutter.TABLE
        return Policy(
            cutter, work_mark, self.year.isChecked(), self.place.isChecked(), self.prefix.text().strip()
        )

    def _arrive(self, notation: str, guess: policy.Guess, chosen: Policy | None) -> None:
        self._notation, self._guess = notation, guess.policy
        if chosen:
            self.explanation.say(self.tr("This is the way that your case-base keeps."))
        elif guess.evidence:
            self.explanation.say(
                self.tr("This is guessed from {0:,} of your call numbers.").format(guess.evidence)
            )
        else:
            self.explanation.say(self.tr("None of your call numbers is imported, so this is the usual way."))
        for part in (self.table_g, self.place):
            part.setVisible(notation == "nlm")
        self._fill(chosen or guess.policy)
        self.save_button.setEnabled(True)

    def _fill(self, shown: Policy) -> None:
        self.cutter.setCurrentIndex(self.cutter.findData(shown.cutter))
        self.work_mark.setChecked(shown.work_mark)
        self.year.setChecked(shown.year)
        self.place.setChecked(shown.place)
        self.prefix.setText(shown.prefix)
        self._show_example()

    def _show_example(self) -> None:
        self.work_mark.setEnabled(self.cutter.currentData() == Cutter.TABLE)
        self.example.say(example(self.shown, self._notation) if self._notation else "")

    def _save(self) -> None:
        chosen = None if self.shown == self._guess else self.shown
        self._desk.change(
            lambda workspace: policy.set_policy(workspace, workspace.scheme(self._scheme_name), chosen),
            lambda _: self.accept(),
            failed=self._fail,
        )

    def _ask_places(self) -> None:
        def arrive(places: list[Place]) -> None:
            self._all_places = places
            self._list_places()

        self.problem.say("")
        self._desk.ask(lambda workspace: policy.table_g(workspace).places, arrive)

    def _list_places(self) -> None:
        typed = self.place_name.text().strip().casefold()
        self.places.set_rows([place for place in self._all_places if typed in place.name.casefold()])

    def _pick(self, position: int) -> None:
        if place := self.places.row_at(position):
            self.place_name.setText(place.name)
            self.code.setText(place.code)

    def _correct(self) -> None:
        codes = {self.place_name.text(): self.code.text()}
        self._desk.change(
            lambda workspace: policy.correct_places(workspace, codes),
            lambda _: self._ask_places(),
            failed=self._fail,
        )

    def _load(self) -> None:
        for path in choose_files(self, self.tr("Table G: a table with the columns code and place")):
            self._desk.change(
                partial(policy.load_places, path=path), lambda _: self._ask_places(), failed=self._fail
            )

    def _fail(self, error: Exception) -> None:
        if isinstance(error, ClassmarkError):
            self.problem.say(str(error))
        else:
            self._desk.show_error(error)
