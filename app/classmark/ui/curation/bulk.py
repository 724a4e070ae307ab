"""Bulk acceptance: choose a precision, see what it covers, spot-check, accept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from classmark.domain.progress import Progress
from classmark.ui.curation.charts import Chart
from classmark.ui.curation.job_dialog import JobDialog
from classmark.ui.curation.plots import coverage_plot
from classmark.ui.desk import Desk
from classmark.ui.review.worklist import Worklist
from classmark.ui.settings import Setting
from classmark.ui.widgets import Label, LazyTable, Panel, Placeholder, TableView, column, percent, row

if TYPE_CHECKING:
    from classmark.workflows.review.bulk import Offer, Plan, Proposal, SpotCheck
    from classmark.workflows.workspace import Workspace

PRECISION = Setting("bulk/precision-per-mille", 950)


@dataclass(frozen=True, slots=True)
class Checking:
    """What the dialog comes back to after a spot-check: the very proposals that were sampled."""

    plan: Plan
    offer: Offer
    sample: Sequence[Proposal]
    scope: str


# By case-base and scheme. A spot-check that was broken off is reported when the dialog is next opened.
_UNREPORTED: dict[tuple[Path | None, str], Checking] = {}


class BulkDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None, checking: Checking | None = None) -> None:
        super().__init__(desk, parent, self.tr("Accept in bulk"), "")
        self.plan: Plan | None = None
        self.offer: Offer | None = None
        unreported = _UNREPORTED.pop((desk.path, self.scheme), None)
        self._checking = checking = checking or unreported
        self._check: SpotCheck | None = None
        shown = desk.shown if desk.shown and desk.shown.description else None
        self._scope = shown.description if shown else ""
        self._lay_out()
        self.placeholder.say(
            self.tr("Working out what is safe to accept"),
            self.tr("Your own cases are suggested for as if they were new, to see how often that is right."),
            "clock",
        )
        ids, scheme = list(shown.ids) if shown else None, self.scheme

        def prepare(workspace: Workspace, progress: Progress) -> tuple[Plan, SpotCheck | None]:
            from classmark.workflows.review.bulk import plan_bulk, spot_check

            if checking and (check := spot_check(workspace, scheme, checking.sample)).checked:
                return checking.plan, check
            return plan_bulk(workspace, scheme, ids, progress), None

        self.work(self.tr("Estimating"), prepare, self._take)

    def _lay_out(self) -> None:
        self.precision = QDoubleSpinBox(decimals=1, minimum=50, maximum=99.9, suffix="%")
        self.precision.setValue(
            100 * self._checking.offer.precision if self._checking else PRECISION.get() / 10
        )
        self.precision.setAccessibleName(self.tr("Precision needed"))
        self.precision.valueChanged.connect(self._show_offer)
        asking = Label(self.tr("&Precision needed"), "strong")
        asking.setBuddy(self.precision)
        self.headline, self.errors = Label(role="heading", wrap=True), Label(wrap=True)
        self.basis, self.verdict = Label(role="small", wrap=True), Label(role="info", wrap=True)
        self._chart = Chart(self.tr("Precision against coverage, on held-out cases"))
        self._rows: LazyTable[Sequence[str]] = LazyTable(
            self.desk, (self.tr("Item"), self.tr("Class"), self.tr("Confidence")), lambda cells: cells, (2,)
        )
        self.covered = Placeholder(
            TableView(self.tr("Items that would be accepted"), self._rows, (0, 24, 11))
        )
        left = Panel(
            "", row(asking, self.precision, None), self.headline, self.errors, self._chart, self.basis
        )
        layout = row(spacing=10)
        layout.addWidget(left, 3)
        layout.addWidget(Panel(self.tr("To be accepted, the least sure first"), self.covered), 5)
        self.content.setLayout(column(layout, self.verdict))
        self.check_button = self.add_button(self.tr("&Spot-check a sample"), self._spot_check)
        self.check_button.setToolTip(
            self.tr("A batch can differ from your catalogue. A random sample tells.")
        )
        self.accept_button = self.add_button(self.tr("&Accept"), self._accept, primary=True)
        self.add_close()
        for button in (self.check_button, self.accept_button):
            button.setEnabled(False)

    def _take(self, prepared: tuple[Plan, SpotCheck | None]) -> None:
        self.plan, self._check = prepared
        if self._checking and self._check:
            self._scope = self._checking.scope
        if not self.plan.waiting:
            hint = self.tr("Import items to classify, or widen the queue’s filter.")
            self.placeholder.say(self.tr("No items are waiting"), hint, "done")
            return
        scope = self.tr("The queue as filtered: {0}.").format(self._scope) if self._scope else ""
        promise = self.tr(
            "Items accepted here are marked unreviewed and never outvote your cases. Undo takes all back."
        )
        self.explanation.say(f"{scope} {promise}".strip())
        self.placeholder.show_content()
        self._show_offer()
        self.precision.setFocus()
        self.precision.selectAll()

    def _show_offer(self) -> None:
        if self.plan is None:
            return
        self.offer = offer = self.plan.offer(round(self.precision.value() / 100, 3))
        count = len(offer.proposals)
        for button in (self.check_button, self.accept_button):
            button.setEnabled(bool(count))
        cuts = self.plan.thresholds.cuts
        reached = [cut for cut in cuts if count and cut.threshold >= offer.proposals[-1].confidence]
        self._chart.show_plot(coverage_plot(cuts, reached[-1] if reached else None))
        self._chart.setVisible(bool(cuts))
        self.headline.setText(self.tr("Covers {0:,} of {1:,} waiting items").format(count, self.plan.waiting))
        self._show_verdict(offer)
        if not count:
            self.errors.say("")
            self.basis.say(self.tr("The curve shows how your own cases fare when held out.") if cuts else "")
            self.covered.say(self.tr("Nothing can be accepted at this precision"), offer.problem, "info")
            return
        expected = self.tr("Errors to expect: about {0:,.0f} (between {1:,} and {2:,}, with 95% certainty).")
        self.errors.say(expected.format(offer.expected_errors, *offer.error_range))
        basis = self.tr("Estimated from {0:,} held-out cases with a confidence of {1} or more (the ring).")
        self.basis.say(basis.format(offer.held_out, percent(offer.proposals[-1].confidence)))
        self._rows.set_keys(range(count - 1, -1, -1), lambda workspace, keys: _cells(workspace, offer, keys))
        self.covered.show_content()

    def _show_verdict(self, offer: Offer) -> None:
        check = self._check
        # A sample speaks only for the items that it was drawn from.
        if not (check and self._checking and self._checking.offer == offer):
            self.verdict.say("")
            return
        low, high = check.interval
        text = self.tr(
            "Spot-check: {0} of {1} were right, so this batch’s precision lies between {2:.0%} and {3:.0%}."
        ).format(check.right, check.checked, low, high)
        if high < offer.precision:
            judgement, role = self.tr("That is below what you need: choose a higher precision."), "danger"
        elif low >= offer.precision:
            judgement, role = self.tr("That meets what you need."), "good"
        else:
            judgement, role = (
                self.tr("That neither proves nor rules out the precision that you need."),
                "info",
            )
        self.verdict.say(f"{text} {judgement} {self.tr('What you decided in it stays as it is.')}", role)

    def _spot_check(self) -> None:
        from classmark.workflows.review.bulk import draw_sample

        assert self.plan and self.offer
        checking = Checking(self.plan, self.offer, draw_sample(self.offer), self._scope)
        remark = self.tr("Bulk acceptance would give this {0}. Accept that if it is right, or correct it.")
        remarks = {proposal.item: remark.format(", ".join(proposal.classes)) for proposal in checking.sample}
        desk, parent = self.desk, self.parentWidget()
        _UNREPORTED[desk.path, self.scheme] = checking
        self.accept()
        desk.go(
            "review",
            Worklist(
                self.tr("Spot-check"),
                items=tuple(remarks),
                remarks=remarks,
                finished=lambda: BulkDialog(desk, parent, checking).open(),
            ),
        )

    def _accept(self) -> None:
        from classmark.workflows.review.bulk import accept_offer

        def finish(count: int) -> None:
            self.desk.notify(self.tr("Accepted in bulk: {0:,}. Undo takes them all back.").format(count))
            self.accept()

        if offer := self.offer:
            PRECISION.set(round(1000 * offer.precision))
            self.work(
                self.tr("Accepting"),
                lambda workspace, _: accept_offer(workspace, offer),
                finish,
                changes=True,
            )


def _cells(workspace: Workspace, offer: Offer, positions: Sequence[int]) -> list[Sequence[str]]:
    from classmark.workflows.review.suggesting import load_items

    proposals = [offer.proposals[position] for position in positions]
    found, scheme = load_items(workspace, [p.item for p in proposals]), workspace.scheme(offer.scheme)
    return [
        (
            found[p.item].name if p.item in found else "",
            ", ".join(f"{class_id} {scheme.caption(class_id)}" for class_id in p.classes),
            percent(p.confidence),
        )
        for p in proposals
    ]
