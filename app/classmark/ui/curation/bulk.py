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


@dataclass(slots=True)
class Checking:
    """What the dialog comes back to after a spot-check: the very proposals that were sampled."""

    plan: Plan
    offer: Offer
    sample: Sequence[Proposal]
    scope: str
    reported: bool = False


# By case-base and scheme. A spot-check counts until its batch is accepted, or other items are meant.
_CHECKED: dict[tuple[Path | None, str], Checking] = {}


class BulkDialog(JobDialog):
    def __init__(self, desk: Desk, parent: QWidget | None) -> None:
        super().__init__(desk, parent, self.tr("Accept in bulk"), "")
        self.plan: Plan | None = None
        self.offer: Offer | None = None
        self._checking = checking = _CHECKED.get((desk.path, self.scheme))
        self._check: SpotCheck | None = None
        shown = desk.shown if desk.shown and desk.shown.description else None
        self._scope = shown.description if shown else ""
        self._lay_out()
        self.placeholder.say(
            self.tr("Working out what is safe to accept"),
            self.tr("Your own cases are suggested for as if they were new, to see how often that is right."),
            "clock",
        )
        ids, scheme, scope = list(shown.ids) if shown else None, self.scheme, self._scope

        def prepare(workspace: Workspace, progress: Progress) -> tuple[Plan, SpotCheck | None]:
            from classmark.workflows.review.bulk import plan_bulk, spot_check
            from classmark.workflows.review.suggesting import waiting

            if checking and (check := spot_check(workspace, checking.offer, checking.sample)).checked:
                meant = waiting(workspace, scheme) if ids is None else ids
                if not checking.reported or (scope == checking.scope and checking.plan.ids.issuperset(meant)):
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
        self._chart = Chart(self.tr("How much of your own cases would have been safe to accept"))
        self._chart.setMinimumHeight(6 * self.fontMetrics().height())
        self._rows: LazyTable[Sequence[str]] = LazyTable(
            self.desk, (self.tr("Item"), self.tr("Class"), self.tr("Confidence")), lambda cells: cells, (2,)
        )
        self.covered = Placeholder(TableView(self.tr("Items that would be accepted"), self._rows, (0, 0, 11)))
        left = Panel(
            "", row(asking, self.precision, None), self.headline, self.errors, self._chart, self.basis
        )
        layout = row(spacing=10)
        layout.addWidget(left, 3)
        layout.addWidget(Panel(self.tr("To be accepted, the least sure first"), self.covered), 5)
        self.content.setLayout(column(layout, self.verdict))
        self.check_button = self.add_button(self.tr("&Spot-check a sample"), self._spot_check)
        self.check_button.setToolTip(self.tr("You decide a random sample, which measures this very batch."))
        self.accept_button = self.add_button(self.tr("&Accept"), self._accept, primary=True)
        self.add_close()
        for button in (self.check_button, self.accept_button):
            button.setEnabled(False)

    def _take(self, prepared: tuple[Plan, SpotCheck | None]) -> None:
        self.plan, self._check = prepared
        if self._checking and self._check:
            self._scope, self._checking.reported = self._checking.scope, True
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
        self.offer = offer = self.plan.offer(round(self.precision.value() / 100, 3), self._check)
        count = len(offer.proposals)
        self.check_button.setEnabled(bool(offer.pool))
        self.accept_button.setEnabled(bool(count))
        # The curve of the cases would mislead where they do not speak for the batch.
        curve = bool(self.plan.familiar and self.plan.thresholds.support()) and not offer.spot_checked
        lowest = offer.proposals[-1].confidence if count else None
        self._chart.show_plot(coverage_plot(self.plan.thresholds.cuts, lowest))
        self._chart.setVisible(curve)
        what = self.tr("terms") if self.plan.waiting < len(self.plan.ids) else self.tr("items")
        self.headline.setText(
            self.tr("Covers {0:,} of {1:,} waiting {2}").format(count, self.plan.waiting, what)
        )
        self._show_verdict(offer)
        if not count:
            self.errors.say("")
            self.basis.say(
                self.tr("The curve shows how your own cases fare when treated as new.") if curve else ""
            )
            self.covered.say(self.tr("Nothing can be accepted at this precision"), offer.problem, "info")
            return
        expected = self.tr("Errors to expect: about {0:,.0f} (between {1:,} and {2:,}, with 95% certainty).")
        self.errors.say(expected.format(offer.expected_errors, *offer.error_range))
        basis = self.tr("Estimated from {0:,} of your own cases with a confidence of {1} or more (the ring).")
        if offer.spot_checked:
            basis = self.tr("Estimated from your spot-check of {0:,}.")
        elif (unlike := len(offer.pool) - count) > 0:
            basis += self.tr(" Left out as unlike your cases: {0:,}.").format(unlike)
        self.basis.say(basis.format(offer.basis, percent(offer.proposals[-1].confidence)))
        self._rows.set_keys(range(count - 1, -1, -1), lambda workspace, keys: _cells(workspace, offer, keys))
        self.covered.show_content()

    def _show_verdict(self, offer: Offer) -> None:
        check = self._check
        if not check:
            self.verdict.say("")
            return
        low, high = check.interval
        text = self.tr(
            "Spot-check: {0} of {1} were right, so this batch’s precision lies between {2:.0%} and {3:.0%}."
        ).format(check.right, check.checked, low, high)
        if check.refutes(offer.precision):
            judgement, role = self.tr("That is below what you need."), "danger"
        elif check.shows(offer.precision):
            judgement, role = self.tr("That meets what you need."), "good"
        else:
            judgement, role = (
                self.tr("That neither proves nor rules out the precision that you need."),
                "info",
            )
        self.verdict.say(f"{text} {judgement} {self.tr('What you decided in it stays as it is.')}", role)

    def _spot_check(self) -> None:
        from classmark.workflows.review.bulk import draw_sample, sample_size

        assert self.plan and self.offer
        sample = draw_sample(self.offer.pool, sample_size(self.offer.precision))
        checking = Checking(self.plan, self.offer, sample, self._scope)
        remark = self.tr("Bulk acceptance would give this {0}. Accept that if it is right, or correct it.")
        remarks = {proposal.item: remark.format(", ".join(proposal.classes)) for proposal in checking.sample}
        desk, parent = self.desk, self.parentWidget()
        _CHECKED[desk.path, self.scheme] = checking
        self.accept()
        desk.go(
            "review",
            Worklist(
                self.tr("Spot-check"),
                items=tuple(remarks),
                remarks=remarks,
                finished=lambda: BulkDialog(desk, parent).open(),
            ),
        )

    def _accept(self) -> None:
        from classmark.workflows.review.bulk import accept_offer

        def finish(count: int) -> None:
            _CHECKED.pop((self.desk.path, self.scheme), None)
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
            (found[p.item].name if p.item in found else "")
            + (f" (×{len(p.items):,})" if p.items[1:] else ""),
            ", ".join(f"{class_id} {scheme.caption(class_id)}" for class_id in p.classes),
            percent(p.confidence),
        )
        for p in proposals
    ]
