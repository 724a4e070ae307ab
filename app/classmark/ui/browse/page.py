"""The case-base browser: the scheme's tree, its cases in shelf order, and one case with its history."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox

from classmark.domain.cases import Origin
from classmark.domain.items import Document, Occurrence
from classmark.domain.progress import Progress
from classmark.ui.browse.case_panel import CasePanel, origin_name
from classmark.ui.browse.record_editor import RecordEditor
from classmark.ui.browse.tree import SchemeTree
from classmark.ui.curation.class_picker import ClassPicker
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import (
    Button,
    LazyTable,
    Page,
    Panel,
    Placeholder,
    SearchBox,
    Splitter,
    TableView,
    column,
    combo,
    row,
)
from classmark.workflows.library import browsing
from classmark.workflows.library.browsing import CaseRow, Node
from classmark.workflows.review import editing
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.shelves import shelf_of

_SET_ASIDE = "set aside"
_IN_SIGHT = 40


def _cells(case: CaseRow | None) -> tuple[str, ...]:
    if case is None:
        return "", "", ""
    item, standing = case.item, case.standing
    name = f"{item.name}  ·  {item.document.name}" if isinstance(item, Occurrence) else item.name
    return standing.call_number or ", ".join(standing.classes), name, origin_name(standing)


def _fetch(scheme: str, workspace: Workspace, ids: Sequence[int]) -> list[CaseRow | None]:
    return list(map(browsing.case_rows(workspace, scheme, ids).get, ids))


class BrowsePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.branch = ""
        self._scheme = desk.scheme
        # The scheme and filter that the list was made for.
        self._listed: object = None
        self.tree = SchemeTree()
        self.unused = QCheckBox(self.tr("With em&pty classes"))
        self.search = SearchBox(self.tr("Search words or a class"))
        origins = [
            (self.tr("Any origin"), ""),
            (self.tr("Imported"), Origin.IMPORTED.value),
            (self.tr("Reviewed"), Origin.REVIEWED.value),
            (self.tr("Unreviewed"), Origin.UNREVIEWED.value),
            (self.tr("Retired or out of scope"), _SET_ASIDE),
        ]
        self.origin = combo(self.tr("Origin"), origins)
        self.rows: LazyTable[CaseRow | None] = LazyTable(
            desk, (self.tr("Class"), self.tr("Case"), self.tr("Origin")), _cells
        )
        self.table = TableView(self.tr("Cases in shelf order"), self.rows, (10, 0, 10))
        self.table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.found = Placeholder(self.table)
        self.case = CasePanel(desk)
        self.review_button = Button(
            self.tr("Revie&w"), self._review, tip=self.tr("See the evidence on the review screen")
        )
        self.move_button = Button(self.tr("&Move…"), self._pick_class)
        self.retire_button = Button(
            self.tr("Re&tire"), self._retire, tip=self.tr("It stays, but is no longer a precedent")
        )
        self.edit_button = Button(self.tr("E&dit…"), self._edit)
        tools = row(self.review_button, self.move_button, self.retire_button, None, self.edit_button)
        self.list = Panel(self.tr("Cases"), row(self.search, self.origin), self.found, tools)
        classes = Panel(self.tr("Scheme"), self.tree, self.unused)
        self.setLayout(column(Splitter("browse", [classes, self.list, self.case], [23, 54, 23])))
        self.setFocusProxy(self.search)
        self._connect()
        self._follow_selection()

    def refresh(self) -> None:
        if self._scheme != self.desk.scheme:
            self._scheme, self.branch = self.desk.scheme, ""
            self.rows.set_keys((), partial(_fetch, self._scheme))
        scheme, unused = self._scheme, self.unused.isChecked()

        def read(workspace: Workspace, _: Progress) -> list[Node]:
            cases = shelf_of(workspace, workspace.scheme(scheme)).combinations.total()
            return [Node("", "", self.tr("All cases"), 0, cases), *browsing.tree(workspace, scheme, unused)]

        def show(nodes: list[Node]) -> None:
            self.tree.show_nodes(nodes)
            self.tree.go_to(self.branch)

        self.desk.read(self.tr("Counting the cases"), read, show, key=self.tree)
        self._list_cases()

    def reveal(self, request: object) -> None:
        """A class."""
        self.branch = str(request)
        self.search.clear()
        self.origin.setCurrentIndex(0)
        self.refresh()

    def selected(self) -> list[int]:
        return [self.rows.keys[position] for position in self.table.selected_rows()]

    def _connect(self) -> None:
        self.tree.moved.connect(self._go_to)
        self.unused.toggled.connect(self.refresh)
        self.search.searched.connect(self._list_cases)
        self.search.stepped.connect(self.table.step)
        self.search.returnPressed.connect(self.table.setFocus)
        self.origin.activated.connect(self._list_cases)
        self.table.chosen.connect(self._review)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.rows.fetched.connect(self._follow_selection)
        self.rows.fetched.connect(self._widen)
        self.table.verticalScrollBar().valueChanged.connect(self._widen)
        QShortcut(QKeySequence("F2"), self, self.edit_button.click)

    def _widen(self) -> None:
        """No call number is cut, since its end is what tells it from its neighbours."""
        top = max(self.table.rowAt(0), 0)
        cells = (_cells(self.rows.row_at(position))[0] for position in range(top, top + _IN_SIGHT))
        needed = max(map(self.table.fontMetrics().horizontalAdvance, cells)) + 24
        self.table.setColumnWidth(0, max(self.table.columnWidth(0), min(needed, self.table.width() // 2)))

    def _go_to(self, branch: str) -> None:
        self.branch = branch
        self._list_cases()

    def _list_cases(self) -> None:
        wanted = scheme, branch, text, origin = (
            self._scheme,
            self.branch,
            self.search.text().strip(),
            self.origin.currentData(),
        )

        def find(workspace: Workspace, progress: Progress) -> list[int]:
            if origin == _SET_ASIDE:
                return browsing.set_aside(workspace, scheme, text, progress)
            return browsing.case_ids(
                workspace, scheme, branch, text, Origin(origin) if origin else None, progress
            )

        def show(ids: list[int]) -> None:
            # After a change the list stays where it was; after a new filter it starts at the top.
            same = self._listed == wanted
            position, scrolled = (
                max(self.table.position, 0) * same,
                self.table.verticalScrollBar().value() * same,
            )
            self._listed = wanted
            self.rows.set_keys(ids, partial(_fetch, scheme))
            self.table.doItemsLayout()
            self.table.verticalScrollBar().setValue(scrolled)
            self.table.select(min(position, len(ids) - 1))
            self._say_what_is_listed(len(ids), bool(branch or text or origin))

        self.tree.setEnabled(origin != _SET_ASIDE)
        self.desk.read(self.tr("Finding the cases"), find, show, key=self.table)

    def _say_what_is_listed(self, count: int, narrowed: bool) -> None:
        if self.origin.currentData() == _SET_ASIDE:
            title = self.tr("Set aside: {0:,}")
        else:
            title = (
                self.tr("Cases under {1}, in shelf order: {0:,}")
                if self.branch
                else self.tr("Cases in shelf order: {0:,}")
            )
        self.list.set_title(title.format(count, self.branch))
        self._follow_selection()
        if count:
            self.found.show_content()
        elif narrowed:
            self.found.say(
                self.tr("No case matches"), "", "search", (self.tr("Show all cases"), lambda: self.reveal(""))
            )
        else:
            hint = self.tr("Import items that are classified already, or accept a suggestion.")
            self.found.say(self.tr("This scheme has no cases yet"), hint, "shelf")

    def _follow_selection(self) -> None:
        chosen = self.table.selectionModel().hasSelection()
        case = self.rows.row_at(self.table.position) if chosen else None
        for button in (self.review_button, self.move_button):
            button.setEnabled(chosen)
        self.retire_button.setEnabled(chosen and self.origin.currentData() != _SET_ASIDE)
        self.edit_button.setEnabled(bool(case and isinstance(case.item, Document)))
        # While its row is on its way, the case before stays, so that moving on does not flicker.
        if case or not chosen:
            self.case.show_case(case)

    def _review(self) -> None:
        self.desk.go("review", Worklist(self.tr("From the browser"), tuple(self.selected())))

    def _pick_class(self) -> None:
        scheme, ids = self._scheme, self.selected()

        def move(class_id: str) -> None:
            done = self.tr("Moved to {0}: {1:,}.").format(class_id, len(ids))
            self._change(done, lambda workspace: editing.reclassify(workspace, scheme, ids, [class_id]))

        ClassPicker(
            self.desk, self.window(), self.tr("Move the selected cases ({0:,})").format(len(ids)), move
        ).open()

    def _retire(self) -> None:
        scheme, ids = self._scheme, self.selected()
        self._change(
            self.tr("Retired: {0:,}.").format(len(ids)),
            lambda workspace: editing.retire(workspace, scheme, ids),
        )

    def _change(self, done: str, change: Callable[[Workspace], None]) -> None:
        self.desk.change(change, lambda _: self.desk.notify(f"{done} {self.tr('Undo takes it back.')}"))

    def _edit(self) -> None:
        case = self.rows.row_at(self.table.position)
        if case and isinstance(case.item, Document):
            RecordEditor(self.desk, self.window(), case.item).open()
