"""`classmark audit`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, scheme_option
from classmark.workflows.quality.auditing import run_audit, write_audit
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--output", metavar="FILE.csv", type=Path, required=True, help="most doubtful first")
    scheme_option(parser)
    parser.add_argument("--raised", action="store_true", help="write only the cases that are raised, not all")


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        workspace.output(args.output)
        audit = run_audit(workspace, args.scheme, StderrProgress())
        written = audit.findings if args.raised else audit.ranked
        write_audit(workspace, written, args.output)
    faults = Counter(finding.fault for finding in audit.findings)
    raised = ", ".join(f"{count:,} {fault}" for fault, count in faults.most_common()) or "none"
    print(f"Wrote {counted(len(written), 'case')} to {args.output}, most doubtful first. Raised: {raised}.")
    if audit.confirmed:
        print(f"Left out {counted(audit.confirmed, 'confirmed case')}.")
