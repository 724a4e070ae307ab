"""Choosing a class: from those used lately, from the tree, or by a search."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from classmark.ui.browse.schedule import SchedulePane
from classmark.ui.desk import Desk
from classmark.ui.review.candidates import CandidateList
from classmark.ui.widgets import Dialog, Panel, Placeholder, SearchBox, row
from classmark.workflows.review.classes import Candidate, candidate, search_classes
from classmark.workflows.workspace import Workspace


class ClassPicker(Dialog):
    """Until something is typed, it lists the `offered` classes, or else the recent ones."""

    def __init__(
        self,
        desk: Desk,
        parent: QWidget,
        title: str,
        chosen: Callable[[str], object],
        offered: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, title)
        self._desk, self._chosen, self._offered = desk, chosen, offered
        self.search = SearchBox(self.tr("A number, a caption or a subject"))
        self.list = CandidateList()
        self.schedule = SchedulePane(desk)
        self._found = Placeholder(self.list)
        self._panel = Panel("", self._found)
        sides = row()
        for side in (self._panel, Panel(self.tr("Schedule"), self.schedule)):
            sides.addWidget(side, 1)
        self.body.addWidget(self.search)
        self.body.addLayout(sides, 1)
        self.add_button(self.tr("Choose"), self.schedule.pick, primary=True)
        self.add_close()
        self.search.textChanged.connect(lambda: self._find(take=False))
        self.search.returnPressed.connect(lambda: self._find(take=True))
        self.search.stepped.connect(self.list.step)
        self.list.current_changed.connect(self._follow_list)
        self.list.doubleClicked.connect(lambda: self._choose(self.list.highlighted))
        self.schedule.picked.connect(self._choose)
        self.fit(920, 560)
        self._find(take=False)

    def _find(self, take: bool) -> None:
        name, query, offered = self._desk.scheme, self.search.text().strip(), self._offered

        def find(workspace: Workspace) -> Sequence[Candidate]:
            if offered and not query:
                return tuple(candidate(workspace.scheme(name), class_id) for class_id in offered)
            return search_classes(workspace, name, query)

        def arrive(found: Sequence[Candidate]) -> None:
            listed = self.tr("Likely classes") if offered else self.tr("Recent classes")
            self._panel.set_title(self.tr("Classes found") if query else listed)
            if found != self.list.table.rows:
                self.list.show_candidates(found, found[0].class_id if found else "", numbered=False)
            if found:
                self._found.show_content()
            else:
                self._found.say(self.tr("No class matches") if query else self.tr("None yet"), icon="search")
            if take:
                self._choose(self.list.highlighted)

        self._desk.ask(find, arrive, key=self)

    def _follow_list(self) -> None:
        if self.list.highlighted:
            self.schedule.show_class(self.list.highlighted.class_id)

    def _choose(self, found: Candidate | None) -> None:
        if found and self.isVisible():
            self.accept()
            self._chosen(found.class_id)
