"""The right of the import preview: the first records, as they would be stored."""

from classmark.domain.items import Document
from classmark.ui.review.markup import notations
from classmark.ui.widgets import Label, Panel, Placeholder, RowTable, TableView
from classmark.workflows.importing.plans import LINES, Line, Look


class LinesPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.set_title(self.tr("The first records, as they would be stored"))
        headers = [self.tr("Identifier"), self.tr("Title or term"), self.tr("Class"), self.tr("Also read")]
        self.table = RowTable[Line](headers, self._cells)
        self._content = Placeholder(TableView(self.tr("The first records"), self.table, (10, 0, 13, 0)))
        self.summary = Label(role="muted", wrap=True)
        self.body.addWidget(self._content, 1)
        self.body.addWidget(self.summary)

    def say(self, title: str, text: str = "", icon: str = "file") -> None:
        self._content.say(title, text, icon)
        self.summary.clear()

    def show_look(self, look: Look) -> None:
        self.table.set_rows(look.lines)
        if not look.lines:
            self.say(
                self.tr("No record is understood yet"), self.tr("Say on the left what the columns hold.")
            )
            return
        self._content.show_content()
        counts = (
            (self.tr("{0} with a class"), sum(bool(line.classes) for line in look.lines)),
            (self.tr("{0} without"), sum(bool(line.item) and not line.classes for line in look.lines)),
            (self.tr("{0} with a value that is no class"), sum(bool(line.others) for line in look.lines)),
            (self.tr("{0} not understood"), sum(line.item is None for line in look.lines)),
        )
        scope = self.tr("Of the first {0}: ") if len(look.lines) == LINES else self.tr("{0} in all: ")
        found = ", ".join(text.format(count) for text, count in counts if count)
        self.summary.setText(" ".join([scope.format(len(look.lines)) + found + ".", *look.reading.notes]))

    def _cells(self, line: Line) -> list[str]:
        item = line.item
        if item is None:
            return [self.tr("no. {0}").format(line.position), f"⚠ {line.remark}", "", ""]
        classes = ", ".join(line.classes) or (
            self.tr("no class: {0}").format(line.others[0]) if line.others else "—"
        )
        if isinstance(item, Document):
            read = [*notations(item), *item.subjects[:2], item.text[:80], item.year]
        else:
            read = [*item.variants[:4], item.note[:80]]
        return [item.source_id, item.name, classes, line.remark or "; ".join(filter(None, read))]
