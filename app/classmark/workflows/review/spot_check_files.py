"""A spot-check as a spreadsheet, in which the curator fills in `class`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from classmark.casebase import items
from classmark.domain.cases import Action, Decision
from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Skipped
from classmark.formats.csv_file import write_csv
from classmark.formats.registry import read_table
from classmark.formats.table_items import several
from classmark.workflows.review.bulk import Plan, Proposal, SpotCheck, checked, draw_sample
from classmark.workflows.workspace import Workspace

# What a curator writes for an item that is out of scope, or no term.
NO_CLASS = "none"
# A file is this batch's sample if it holds so much of what would be drawn now.
_SAME_SAMPLE = 0.9


class _Row(NamedTuple):
    suggested: tuple[str, ...]
    # None until it is filled in.
    chosen: tuple[str, ...] | None


def write_sample(workspace: Workspace, scheme: str | None, sample: Sequence[Proposal], output: Path) -> None:
    target = workspace.scheme(scheme)
    found = items.load(workspace.base, [proposal.item for proposal in sample])
    rows = (
        (
            p.public_id,
            found[p.item].name,
            " | ".join(p.classes),
            " | ".join(map(target.caption, p.classes)),
            "",
        )
        for p in sample
    )
    write_csv(workspace.output(output), ("id", "name", "suggested", "label", "class"), rows)


def _read(workspace: Workspace, scheme: str | None, path: Path) -> list[tuple[str, _Row]]:
    target, table = workspace.scheme(scheme), read_table(path)
    headers = [header.strip().casefold() for header in table.headers]
    if not {"suggested", "class"} <= set(headers):
        raise ClassmarkError(f"{path.name} is no spot-check: it needs the columns suggested and class.")
    rows = []
    for row in table.rows:
        if isinstance(row, Skipped):
            raise ClassmarkError(f"{path.name}, row {row.position}: {row.reason}")
        cells = dict(zip(headers, map(str.strip, row[1]), strict=False))
        answer = cells.get("class", "")
        none = answer.casefold() == NO_CLASS and not target.classes.get(answer)
        chosen, others = target.resolve_all([] if none else several(answer))
        if others:
            raise ClassmarkError(f"{path.name}, row {row[0]}: “{others[0]}” is no class of {target.name}.")
        suggested, _ = target.resolve_all(several(cells.get("suggested", "")))
        rows.append((cells.get("id", ""), _Row(tuple(suggested), tuple(chosen) if chosen or none else None)))
    if all(row.chosen is None for _, row in rows):
        raise ClassmarkError(f"No row of {path.name} has its right class filled in yet.")
    return rows


def score_sample(workspace: Workspace, scheme: str | None, path: Path) -> SpotCheck:
    rows = _read(workspace, scheme, path)
    verdicts = [set(suggested) <= set(chosen) for _, (suggested, chosen) in rows if chosen is not None]
    return SpotCheck(len(verdicts), sum(verdicts))


def check_plan(workspace: Workspace, plan: Plan, path: Path) -> tuple[SpotCheck, list[Decision]]:
    """What a checked sample shows of the batch that it was drawn from, and the curator's decisions in it."""
    rows = dict(_read(workspace, plan.scheme, path))
    pool = plan.pool(min((p.confidence for p in plan.proposals if p.public_id in rows), default=0.0))
    sample = [proposal for proposal in draw_sample(pool, len(rows)) if proposal.public_id in rows]
    if len(sample) < _SAME_SAMPLE * len(rows):
        raise ClassmarkError(
            f"{path.name} is no sample of these items as they wait now."
            " Use the filters that it was drawn with, or draw a new one."
        )
    answers = [(p, chosen) for p in sample if (chosen := rows[p.public_id].chosen) is not None]
    decisions = [
        Decision(p.item, Action.ACCEPT if chosen else Action.OUT_OF_SCOPE, chosen, p.classes)
        for p, chosen in answers
    ]
    return checked(pool, {p.item: set(p.classes) <= set(chosen) for p, chosen in answers}), decisions
