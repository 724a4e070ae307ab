"""`classmark merge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option
from classmark.workflows.library.merging import merge_case_base
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument(
        "other", metavar="OTHER", type=Path, help="the colleague's case-base, which is only read"
    )
    parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        report = merge_case_base(workspace, args.other, args.dry_run, StderrProgress())
    print(f"{counted(report.new_items, 'new item')}, {report.known_items:,} in both.")
    if report.updated:
        print(f"{counted(report.updated, 'record')} took the colleague’s edits.")
    if report.left_out:
        print(f"Left out {counted(report.left_out, 'occurrence')} in texts that differ between the two.")
    for merged in report.schemes:
        queued = counted(len(merged.disagreements), "disagreement")
        print(f"{merged.scheme}: {merged.taken:,} taken over, {queued} queued.")
        if merged.clashes:
            print(f"  You each gave these call numbers to a different book: {'; '.join(merged.clashes)}")
        if merged.compared:
            kappa = "" if merged.kappa is None else f", kappa {merged.kappa:.2f}"
            print(
                f"  You agree on {merged.agreed:,} of the {merged.compared:,} that both classed"
                f" ({merged.agreed / merged.compared:.0%}{kappa})."
            )
    if args.dry_run:
        print("This was a dry run; nothing was changed.")
