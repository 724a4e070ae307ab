"""Exporting: choose a format and a scope, see the difference, and write the file."""

from datetime import datetime
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.ui import theme
from classmark.ui.desk import Desk
from classmark.ui.schemes.naming import describe_scheme
from classmark.ui.settings import Setting
from classmark.ui.widgets import (
    Button,
    Dialog,
    ElidedLabel,
    Label,
    Panel,
    Placeholder,
    RichText,
    RowTable,
    Splitter,
    TableView,
    choose_files,
    choose_save_path,
    combo,
    row,
    tell,
)
from classmark.ui.worker import Job
from classmark.workflows import exporting
from classmark.workflows.exporting import ExportFormat, ExportReport, Offer, Preview
from classmark.workflows.exporting.job import Change, ExportOptions
from classmark.workflows.workspace import Workspace

AGENCY = Setting("export/agency", "")
BASE_URI = Setting("export/base_uri", "")
_SKOS = (".ttl", ".rdf")
_TYPING_PAUSE_MS = 300
_REMARKS_SHOWN = 3


class ExportDialog(Dialog):
    def __init__(self, desk: Desk, parent: QWidget | None = None) -> None:
        super().__init__(parent, "")
        self.setWindowTitle(self.tr("Export"))
        self.heading.setText(self.tr("Export: {0}").format(describe_scheme(desk.scheme)))
        self._desk, self._scheme = desk, desk.scheme
        self._field_setting = Setting(f"export/field/{desk.scheme}", "")
        self._offer: Offer | None = None
        self._onto: Path | None = None
        self._previewing: Job | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._ask_preview)
        self._build_choices()
        self._build_preview()
        self.export_button = self.add_button(self.tr("Export…"), self._export, primary=True)
        self.export_button.setEnabled(False)
        self.add_close()
        self.fit(1000, 640)

        self._previewing = desk.ask(
            partial(exporting.offer, scheme=self._scheme), self._show_offer, failed=self._show_refusal
        )

    def _labelled(self, text: str, widget: QWidget) -> Label:
        label = Label(text)
        label.setBuddy(widget)
        widget.setAccessibleName(text.replace("&", ""))
        return label

    def _build_choices(self) -> None:
        self.formats, self.scope = combo(""), combo("")
        self.formats.currentIndexChanged.connect(self._show_format)
        self.scope.currentIndexChanged.connect(self._ask_preview)
        self.field, self.agency = QLineEdit(), QLineEdit(AGENCY.get())
        self.field.setToolTip(self.tr("A tag such as 060 or 096, or a tag and a subfield such as 952$o."))
        self.agency.setToolTip(self.tr("Your MARC organisation code or ISIL, for 883 $q."))
        self.agency.setPlaceholderText(self.tr("optional"))
        for line, width in ((self.field, 8), (self.agency, 14)):
            line.setFixedWidth(theme.metrics().horizontalAdvance("0" * width) + 20)
            line.textEdited.connect(self._typed)
        self.onto_name = ElidedLabel(role="muted")
        self.onto_button = Button("", self._choose_onto)
        marc = row(
            *(self._labelled(self.tr("Class f&ield"), self.field), self.field),
            *(self._labelled(self.tr("&Library code"), self.agency), self.agency),
            *(self.onto_button, self.onto_name),
        )
        marc.setStretchFactor(self.onto_name, 1)
        self.marc_choices = QWidget()
        self.marc_choices.setLayout(marc)
        self.marc_choices.hide()
        self._name_onto()
        self.body.addLayout(
            row(
                *(self._labelled(self.tr("&Format"), self.formats), self.formats),
                *(self._labelled(self.tr("&Contents"), self.scope), self.scope),
                None,
            )
        )
        self.body.addWidget(self.marc_choices)
        self.base_uri = QLineEdit(BASE_URI.get())
        self.base_uri.setPlaceholderText("https://example.org/terms/")
        self.base_uri.textEdited.connect(self._typed)
        self.skos_choices = QWidget()
        self.skos_choices.setLayout(row(self._labelled(self.tr("Base &URI"), self.base_uri), self.base_uri))
        self.skos_choices.hide()
        self.body.addWidget(self.skos_choices)

    def _build_preview(self) -> None:
        self.changes: RowTable[Change] = RowTable(
            [self.tr("Identifier"), self.tr("Record")], lambda change: (change.id, change.name)
        )
        self.table = TableView(self.tr("Records to export"), self.changes, (18, 0))
        self.table.current_changed.connect(self._show_change)
        self.difference = RichText(self.tr("Difference"))
        self.records = Panel(self.tr("Records"), self.table)
        parts = [self.records, Panel(self.tr("What the file changes"), self.difference)]
        self.preview = Placeholder(Splitter("export", parts, (1, 1)))
        self.preview.say(self.tr("Preparing the preview…"), icon="export")
        self.remarks = Label(role="warning", wrap=True)
        self.body.addWidget(self.preview, 1)
        self.body.addWidget(self.remarks)
        self.remarks.hide()

    @property
    def _format(self) -> ExportFormat:
        assert self._offer
        return self._offer.formats[self.formats.currentIndex()]

    def _show_offer(self, offer: Offer) -> None:
        self._offer = offer
        self.field.setText(self._field_setting.get() or offer.marc_field)
        self.formats.addItems([f"{format.name} ({format.suffixes[0]})" for format in offer.formats])

    def _show_format(self) -> None:
        format = self._format
        self.explanation.say(
            {
                "marc": self.tr(
                    "Whole records, with the call number in the class field, accepted headings, and an 883."
                ),
                "k10plus": self.tr("Each record's PPN and its classes, as PICA+ lines."),
                "table": self.tr("Your rows with every column, and the class, confidence, curator and date."),
                "ris": self.tr("Your references, with the classes as keywords."),
                "termbase": self.tr("An entry for each classified concept, with its variants and a context."),
                "pubtator": self.tr("The texts, with a line for each occurrence of a term."),
            }[format.target]
        )
        self.marc_choices.setVisible(format.is_marc)
        self.skos_choices.setVisible(format.suffixes[0] in _SKOS)
        self.scope.blockSignals(True)
        self.scope.clear()
        self.scope.addItem(self.tr("Decisions not yet exported"), True)
        self.scope.addItem(self.tr("All decisions") if format.only_new else self.tr("Everything"), False)
        self.scope.setCurrentIndex(self.scope.findData(format.only_new))
        self.scope.blockSignals(False)
        self._ask_preview()

    def _name_onto(self) -> None:
        if self._onto:
            self.onto_button.setText(self.tr("Use the imported &records"))
            self.onto_name.setText(self.tr("Applied to the records in {0}").format(self._onto.name))
        else:
            self.onto_button.setText(self.tr("Apply to a f&resh export…"))
            self.onto_name.setText(self.tr("This keeps your colleagues' edits since the import."))

    def _choose_onto(self) -> None:
        paths = [] if self._onto else choose_files(self, self.tr("A fresh MARC export from your catalogue"))
        self._onto = paths[0] if paths else None
        self._name_onto()
        self._ask_preview()

    def _options(self) -> ExportOptions:
        if not self._format.is_marc:
            base_uri = self.base_uri.text().strip() if self._format.suffixes[0] in _SKOS else ""
            return ExportOptions(self.scope.currentData(), base_uri=base_uri)
        return ExportOptions(
            self.scope.currentData(), self.field.text().strip(), self.agency.text(), self._onto
        )

    def _typed(self) -> None:
        self.export_button.setEnabled(False)
        self._pause.start()

    def _ask_preview(self) -> None:
        suffix, options = self._format.suffixes[0], self._options()

        def work(workspace: Workspace, progress: Progress) -> Preview:
            return exporting.preview(workspace, self._scheme, suffix, options, progress=progress)

        self._pause.stop()
        self.export_button.setEnabled(False)
        self.problem.say("")
        self._previewing = self._desk.run(
            self.tr("Preparing the preview"),
            work,
            self._show_preview,
            key="export",
            failed=self._show_refusal,
        )
        self.job_bar.follow(self._previewing)

    def _summary(self, remarks: tuple[str, ...]) -> str:
        rest = len(remarks) - _REMARKS_SHOWN
        more = [self.tr("…and {0} more.").format(f"{rest:,}")] if rest > 0 else []
        return "\n".join([*remarks[:_REMARKS_SHOWN], *more])

    def _show_preview(self, preview: Preview) -> None:
        self.changes.set_rows(preview.changes)
        self.remarks.say(self._summary(preview.remarks) if preview.changes else "")
        if not preview.changes:
            self.preview.say(self.tr("Nothing to export"), preview.empty, "export")
            return
        total, shown = f"{preview.total:,}", len(preview.changes)
        if shown < preview.total:
            self.records.title.setText(self.tr("Records: the first {0} of {1}").format(shown, total))
        else:
            self.records.title.setText(self.tr("Records: {0}").format(total))
        self.preview.show_content()
        self.table.select(0)
        self.export_button.setEnabled(not self._pause.isActive())

    def _show_refusal(self, error: Exception) -> None:
        self.remarks.say("")
        if isinstance(error, ClassmarkError):
            self.preview.say(self.tr("This cannot be exported"), str(error), "export")
        else:
            self._desk.show_error(error)

    def _show_change(self, position: int) -> None:
        change = self.changes.row_at(position)
        if change is None:
            return

        def html() -> str:
            shades = theme.colors()
            lines = [("−", shades.danger, line) for line in change.removed]
            lines += [("+", shades.good, line) for line in change.added]
            rows = "".join(
                f'<tr style="color: {color}"><td><b>{sign}</b></td><td>{escape(line)}</td></tr>'
                for sign, color, line in lines
            )
            none = "" if lines else f'<p class="muted">{self.tr("Nothing: it has no class yet.")}</p>'
            return f'<p><b>{escape(change.name)}</b></p><table cellpadding="3">{rows}</table>{none}'

        self.difference.show_html(html)

    def _export(self) -> None:
        assert self._desk.path and self._offer
        format, options = self._format, self._options()
        suffix, offered = format.suffixes[0], self._offer.marc_field
        name = f"{self._desk.path.stem}-{self._scheme}-{datetime.now():%Y-%m-%d-%H%M}{suffix}".replace(
            "/", "-"
        )
        path = choose_save_path(self, self.tr("Export"), name, f"{format.name} (*{suffix})")
        if path is None:
            return
        if path.suffix.lower() not in format.suffixes:
            self.problem.say(self.tr("The name of a {0} file must end in {1}.").format(format.name, suffix))
            return

        def work(workspace: Workspace, progress: Progress) -> ExportReport:
            return exporting.export(workspace, self._scheme, path, options, progress)

        def done(report: ExportReport) -> None:
            if format.is_marc:
                AGENCY.set(options.agency)
                self._field_setting.set(options.field if options.field != offered else "")
            if suffix in _SKOS:
                BASE_URI.set(options.base_uri)
            written = self.tr("Records written to {0}: {1}.").format(path.name, f"{report.records:,}")
            self._desk.notify(written)
            if report.remarks and (parent := self.parentWidget()):
                tell(parent, self.tr("Exported"), f"{written}\n\n{self._summary(report.remarks)}")
            self.accept()

        def failed(error: Exception) -> None:
            self.export_button.setEnabled(True)
            self.show_failure(self._desk, error)

        self.export_button.setEnabled(False)
        self.job_bar.follow(self._desk.run(self.tr("Exporting"), work, done, failed=failed))

    def done(self, result: int) -> None:
        self._pause.stop()
        if self._previewing:
            self._previewing.drop()
        super().done(result)
