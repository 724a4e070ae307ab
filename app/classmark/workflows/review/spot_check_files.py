"""A spot-check as a spreadsheet: the curator fills in `class`, and `accept --from` can read it too."""

from collections.abc import Sequence
from pathlib import Path

from classmark.casebase import items
from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Skipped
from classmark.formats.csv_file import write_csv
from classmark.formats.registry import read_table
from classmark.formats.table_items import several
from classmark.workflows.review.bulk import Proposal, SpotCheck
from classmark.workflows.workspace import Workspace


def write_sample(workspace: Workspace, scheme: str | None, sample: Sequence[Proposal], output: Path) -> None:
    workspace.refuse_input(output)
    target = workspace.scheme(scheme)
    found = items.load(workspace.base, [proposal.item for proposal in sample])
    rows = (
        (
            *(found[p.item].public_id, found[p.item].name),
            *(" | ".join(p.classes), " | ".join(map(target.caption, p.classes)), ""),
        )
        for p in sample
    )
    write_csv(output, ("id", "name", "suggested", "label", "class"), rows)


def score_sample(workspace: Workspace, scheme: str | None, path: Path) -> SpotCheck:
    target, table = workspace.scheme(scheme), read_table(path)
    headers = [header.strip().casefold() for header in table.headers]
    if not {"suggested", "class"} <= set(headers):
        raise ClassmarkError(f"{path.name} is no spot-check: it needs the columns suggested and class.")
    verdicts = []
    for row in table.rows:
        if isinstance(row, Skipped):
            raise ClassmarkError(f"{path.name}, row {row.position}: {row.reason}")
        cells = dict(zip(headers, row[1], strict=False))
        chosen, others = target.resolve_all(several(cells.get("class", "")))
        if others:
            raise ClassmarkError(f"{path.name}, row {row[0]}: “{others[0]}” is no class of {target.name}.")
        if chosen:
            verdicts.append(set(target.resolve_all(several(cells.get("suggested", "")))[0]) <= set(chosen))
    if not verdicts:
        raise ClassmarkError(f"No row of {path.name} has its right class filled in yet.")
    return SpotCheck(len(verdicts), sum(verdicts))
