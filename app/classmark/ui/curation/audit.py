"""The audit: what it found, on the way to the review screen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from classmark.domain.progress import Progress
from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.widgets import Label, RowTable, TableView, column, combo, row

if TYPE_CHECKING:
    from classmark.evaluation.audit import Finding
    from classmark.workflows.quality.auditing import Audit
    from classmark.workflows.workspace import Workspace


class AuditDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        text = self.tr(
            "Each case is judged with itself and its editions left out. On the review screen you can correct"
            " a doubtful case, retire it, or keep it so that it is not raised again."
        )
        super().__init__(desk, parent, self.tr("Audit the cases"), text)
        self._findings: list[Finding] = []
        self._captions: dict[str, str] = {}
        self.summary = Label(role="heading")
        self.faults = combo(self.tr("Kind of finding"))
        self.faults.currentIndexChanged.connect(self._filter)
        self.rows: RowTable[Finding] = RowTable(
            (self.tr("Case"), self.tr("Class"), self.tr("Suggested"), self.tr("Why it is raised")),
            lambda f: (f.item.name, self._named(f.classes), self._named(f.suggested), f.reason),
        )
        self.table = TableView(self.tr("Findings, the most doubtful first"), self.rows, (0, 22, 22, 0))
        self.table.chosen.connect(self._review)
        self.content.setLayout(column(row(self.summary, None, self.faults), self.table))
        self.save_button = self.add_button(self.tr("&Save as a table…"), self._save)
        self.review_button = self.add_button(self.tr("&Review these"), self._review, primary=True)
        self.add_close(self.tr("Close"))
        for button in (self.save_button, self.review_button):
            button.setEnabled(False)
        self.placeholder.say(self.tr("Holding each case against its precedents"), icon="clock")
        scheme = self.scheme

        def audit(workspace: Workspace, progress: Progress) -> tuple[Audit, dict[str, str]]:
            from classmark.workflows.quality.auditing import run_audit

            found, caption = run_audit(workspace, scheme, progress), workspace.scheme(scheme).caption
            return found, {c: caption(c) for f in found.findings for c in (*f.classes, *f.suggested)}

        self.work(self.tr("Auditing"), audit, lambda found: self._take(*found))

    def _named(self, classes: Sequence[str]) -> str:
        return ", ".join(f"{class_id} {self._captions[class_id]}".strip() for class_id in classes)

    def _take(self, audit: Audit, captions: dict[str, str]) -> None:
        self._findings, self._captions = audit.findings, captions
        if not self._findings:
            checked = self.tr("Cases checked: {0:,}. Kept earlier, and so left out: {1:,}.")
            self.placeholder.say(
                self.tr("No case is in doubt") if audit.ranked else self.tr("There are no cases to audit"),
                checked.format(len(audit.ranked), audit.confirmed),
                "done",
            )
            return
        self.summary.setText(
            self.tr("In doubt: {0:,} of {1:,} cases").format(len(self._findings), len(audit.ranked))
        )
        names = {
            "contradicted": self.tr("Contradicted by precedents"),
            "inconsistent": self.tr("Editions or duplicates classed differently"),
            "cancelled": self.tr("Cancelled numbers"),
            "malformed": self.tr("Malformed numbers"),
            "dropped": self.tr("MeSH headings that were dropped"),
        }
        self.faults.addItem(self.tr("All findings ({0:,})").format(len(self._findings)), "")
        for fault, count in Counter(str(finding.fault) for finding in self._findings).most_common():
            self.faults.addItem(f"{names[fault]} ({count:,})", fault)
        for button in (self.save_button, self.review_button):
            button.setEnabled(True)
        self.placeholder.show_content()
        self.table.setFocus()

    def _filter(self) -> None:
        fault = self.faults.currentData()
        self.rows.set_rows([finding for finding in self._findings if not fault or finding.fault == fault])
        self.table.select(0)

    def _review(self, first: int = 0) -> None:
        findings = [*self.rows.rows[first:], *self.rows.rows[:first]]
        remarks = {finding.item.id: finding.reason for finding in findings}
        self.accept()
        self.desk.go("review", Worklist(self.tr("Audit"), items=tuple(remarks), remarks=remarks, audit=True))

    def _save(self) -> None:
        from classmark.workflows.quality.auditing import write_audit

        findings = self.rows.rows
        self.save_table(
            self.tr("Save the findings"),
            "audit.csv",
            lambda workspace, path: write_audit(workspace, findings, path),
        )
