"""The Schemes dialog: see a scheme's classes, load it from a file, edit it, and narrow it to a branch."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from classmark.domain.scheme import Scheme, SchemeClass
from classmark.ui.desk import Desk
from classmark.ui.schemes.class_dialog import ClassDialog
from classmark.ui.schemes.naming import NameDialog, describe_scheme
from classmark.ui.widgets import (
    Button,
    Dialog,
    Label,
    Panel,
    Placeholder,
    RowTable,
    SearchBox,
    TableView,
    choose_files,
    combo,
    row,
    unmarked,
)
from classmark.workflows.library import browsing
from classmark.workflows.library.browsing import Node
from classmark.workflows.workspace import Workspace, schemes
from classmark.workflows.workspace.known_schemes import BUILT_IN


class SchemesDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(
            parent,
            self.tr("Schemes"),
            self.tr("Each change is saved at once, and is one step to undo."),
        )
        self._desk = desk
        self._scheme: Scheme | None = None
        self._nodes: list[Node] = []
        self._depths: dict[str, int] = {}
        self.chooser = combo(self.tr("Scheme"))
        self.add = Button(self.tr("&Add a scheme") + "   ", icon="plus")
        self._menu = QMenu(self.add)
        self.add.setMenu(self._menu)
        update = Button(self.tr("&Load its classes from a file…"), self._update_from_file, icon="import")
        self.search = SearchBox(self.tr("Find a class by number or caption"))
        self.table = RowTable[Node]([self.tr("Class"), self.tr("Cases")], self._cells, right=[1])
        self.view = TableView(self.tr("Classes"), self.table, (0, 8))
        self._list = Placeholder(self.view)
        self.state = Label(role="muted", wrap=True)
        self.edit = Button(self.tr("&Edit…"), self._edit)
        self.remove = Button(self.tr("&Remove"), self._remove)
        self.narrow = Button(self.tr("Suggest only this &branch"), self._narrow)
        self.widen = Button(self.tr("Suggest the &whole scheme"), partial(self._narrow, False))
        self.new = Button(self.tr("&New class…"), self._new_class)
        actions = row(self.new, self.edit, self.remove, None, self.narrow, self.widen)
        self.body.addLayout(row(self.chooser, update, None, self.add))
        self.body.addWidget(Panel("", self.search, self._list, self.state, actions), 1)
        self.add_close(self.tr("Close"))
        self.chooser.activated.connect(lambda: desk.set_scheme(self.chooser.currentData()))
        self.search.searched.connect(self._filter)
        self.search.stepped.connect(self.view.step)
        self.view.current_changed.connect(self._follow_selection)
        self.view.chosen.connect(self._edit)
        desk.changed.connect(self._refresh)
        desk.scheme_changed.connect(self._refresh)
        self.search.setFocus()
        self.fit(860, 660)
        self._load()

    @property
    def _selected(self) -> str:
        node = self.table.row_at(self.view.position)
        return node.class_id if node else ""

    def load_file(self, name: str, path: Path) -> None:
        def tell(report: schemes.SchemeReport) -> None:
            words = self.tr("{0:,} classes were loaded from {1}.").format(report.classes, path.name)
            if report.kept:
                words += " " + self.tr("{0:,} that the file lacks stay, since cases use them.").format(
                    len(report.kept)
                )
            self.problem.say(words, "good")
            self._desk.set_scheme(report.name)

        self.job_bar.follow(
            self._desk.run(
                self.tr("Loading {0}").format(path.name),
                lambda workspace, _: schemes.load_scheme(workspace, name, path),
                tell,
                changes=True,
            )
        )

    def _refresh(self) -> None:
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        name, names = self._desk.scheme, list(self._desk.overview.schemes if self._desk.overview else ())
        self.chooser.clear()
        for each in names:
            self.chooser.addItem(describe_scheme(each), each)
        self.chooser.setCurrentIndex(self.chooser.findData(name))
        self._menu.clear()
        self._menu.addAction(self.tr("From a &file…"), lambda: self._add_from_file(names))
        self._menu.addAction(
            self.tr("&Empty, to fill myself…"), lambda: NameDialog(self, names, self._add).open()
        )
        self._menu.addSeparator()
        for each in BUILT_IN:
            self._menu.addAction(unmarked(describe_scheme(each)), partial(self._add, each)).setEnabled(
                each not in names
            )
        self._desk.ask(
            lambda workspace: (workspace.scheme(name), browsing.tree(workspace, name, unused=True)),
            self._show,
            key=self,
        )

    def _show(self, found: tuple[Scheme, list[Node]]) -> None:
        self._scheme, self._nodes = scheme, nodes = found
        self._depths = {"": -1}
        for node in nodes:
            self._depths[node.class_id] = self._depths[node.parent] + 1
        words = self.tr("{0:,} classes.").format(len(scheme.classes))
        if scheme.branch:
            branch = f"{scheme.branch} {scheme.caption(scheme.branch)}".strip()
            words += " " + self.tr("Only {0} and the classes under it are suggested.").format(branch)
        self.state.setText(words)
        self.widen.setVisible(bool(scheme.branch))
        self._filter()

    def _filter(self) -> None:
        selected, words = self._selected, self.search.text().casefold().split()
        rows = [
            n
            for n in self._nodes
            if all(
                word in f"{n.class_id} {n.caption} {n.class_id.replace(' ', '')}".casefold() for word in words
            )
        ]
        named = [n for n in rows if n.class_id.casefold().replace(" ", "") == "".join(words)]
        rows = named if named and any(map(str.isdigit, named[0].class_id)) else rows
        self.table.set_rows(rows)
        self.view.select(next((place for place, node in enumerate(rows) if node.class_id == selected), 0))
        if rows:
            self._list.show_content()
        elif self._nodes:
            self._list.say(self.tr("No class matches"), icon="search")
        else:
            advice = self.tr(
                "Load them from a file, add them one by one, or import cases, whose classes join it."
            )
            self._list.say(self.tr("This scheme lists no classes yet"), advice, "tree")
        self._follow_selection()

    def _cells(self, node: Node) -> list[str]:
        indent = "" if self.search.text() else "\u2003\u2002" * self._depths.get(node.class_id, 0)
        caption = "" if node.caption == node.class_id else node.caption
        mark = self.tr("  (cancelled)") if node.cancelled else ""
        return [f"{indent}{node.class_id}\u2003{caption}{mark}", f"{node.total:,}" if node.total else ""]

    def _follow_selection(self) -> None:
        listed = self._scheme is not None and self._selected in self._scheme.classes
        self.edit.setEnabled(listed)
        self.remove.setEnabled(listed)
        self.narrow.setEnabled(bool(self._selected))

    def _change(self, work: Callable[[Workspace, str], object]) -> None:
        name = self._desk.scheme
        self.problem.hide()
        self._desk.change(lambda workspace: work(workspace, name))

    def _choose_file(self) -> list[Path]:
        return choose_files(self, self.tr("Choose a scheme: a table of id, label and parent, SKOS or OBO"))

    def _update_from_file(self) -> None:
        for path in self._choose_file():
            self.load_file(self._desk.scheme, path)

    def _add_from_file(self, taken: list[str]) -> None:
        for path in self._choose_file():
            NameDialog(self, taken, partial(self.load_file, path=path), path.name.partition(".")[0]).open()

    def _add(self, name: str) -> None:
        self._desk.change(lambda workspace: schemes.add_scheme(workspace, name).name, self._desk.set_scheme)

    def _new_class(self) -> None:
        if self._scheme:
            beside = self.table.row_at(self.view.position)
            entry = SchemeClass("", parent=beside.parent if beside else "")
            ClassDialog(self._desk, self, self._scheme, entry).open()

    def _edit(self) -> None:
        if self._scheme and self._selected in self._scheme.classes:
            ClassDialog(self._desk, self, self._scheme, self._scheme.classes[self._selected]).open()

    def _remove(self) -> None:
        selected = self._selected
        self._change(lambda workspace, name: schemes.edit_classes(workspace, name, [], [selected]))

    def _narrow(self, to_selected: bool = True) -> None:
        branch = self._selected if to_selected else ""
        self._change(lambda workspace, name: schemes.narrow_scheme(workspace, name, branch))
