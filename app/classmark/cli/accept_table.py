"""`classmark accept --from`."""

from argparse import ArgumentParser, Namespace

from classmark.cli.common import counted
from classmark.workflows.review.decision_table import accept_table
from classmark.workflows.workspace import Workspace


def table_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checked", action="store_true", help="with --from: you have checked the suggestions that you left"
    )
    parser.add_argument(
        "--overrule", action="store_true", help="with --from: also replace what was decided since"
    )


def accept_from(workspace: Workspace, args: Namespace) -> None:
    report = accept_table(workspace, args.scheme, args.table, args.checked, args.overrule)
    print(f"Accepted {counted(report.accepted, 'item')}.")
    if report.unreviewed:
        print(
            f"Unchanged suggestions count as unreviewed: {report.unreviewed:,}."
            " If you have checked them, run this again with --checked."
        )
    if report.added_classes:
        print(f"Added to the scheme, which lacked them: {', '.join(report.added_classes)}")
    for sentence in report.replaced + report.left_alone:
        print(f"  {sentence}")
    if report.left_alone:
        print(
            f"Left {counted(len(report.left_alone), 'item')} alone; --checked --overrule applies every row."
        )
