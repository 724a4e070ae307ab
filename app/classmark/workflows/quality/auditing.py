"""Validating the case-base."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from classmark.casebase import curation
from classmark.domain.progress import Progress, silent
from classmark.evaluation.audit import Finding, audit
from classmark.formats.csv_file import write_csv
from classmark.workflows.headings.dropped import with_dropped
from classmark.workflows.quality.held_out import judged_cases
from classmark.workflows.workspace import Workspace

COLUMNS = ("id", "class", "suggested", "doubt", "reason")


@dataclass(frozen=True, slots=True)
class Audit:
    # Every case but the confirmed ones, most doubtful first.
    ranked: tuple[Finding, ...]
    confirmed: int

    @property
    def findings(self) -> list[Finding]:
        """The cases that are raised."""
        return [finding for finding in self.ranked if finding.fault]


def run_audit(workspace: Workspace, scheme: str | None, progress: Progress = silent) -> Audit:
    target = workspace.scheme(scheme)
    findings = audit(target, judged_cases(workspace, target.name, None, progress))
    confirmed = curation.confirmed(workspace.base, target.name)
    cancelled = curation.cancellations(workspace.base, target.name)
    # A confirmation does not cover a number that was cancelled after it.
    ranked = [
        f for f in findings if confirmed.get(f.item.id, 0) <= max(cancelled.get(c, 0) for c in f.classes)
    ]
    return Audit(tuple(with_dropped(workspace, target.name, ranked)), len(findings) - len(ranked))


def write_audit(workspace: Workspace, findings: Sequence[Finding], output: Path) -> None:
    rows = (
        (f.item.public_id, " | ".join(f.classes), " | ".join(f.suggested), f"{f.doubt:.6f}", f.reason)
        for f in findings
    )
    write_csv(workspace.output(output), COLUMNS, rows)
