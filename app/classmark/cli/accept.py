"""`classmark accept`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.accept_table import accept_from, table_options
from classmark.cli.bulk_options import filter_options, precision
from classmark.cli.common import base_argument, curator_option, scheme_option
from classmark.domain.errors import ClassmarkError
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--from", dest="table", metavar="FILE.csv", type=Path, help="decisions as id,class")
    way.add_argument(
        "--precision", metavar="P", type=precision, help="accept in bulk what is this sure, as 0.95"
    )
    scheme_option(parser)
    curator_option(parser)
    parser.add_argument(
        "--dry-run", action="store_true", help="with --precision: only say what it would cover"
    )
    parser.add_argument(
        "--spot-check", metavar="FILE.csv", type=Path, help="with --precision: a checked sample of the batch"
    )
    filter_options(parser)
    table_options(parser)


def run(args: Namespace) -> None:
    if args.table and (args.dry_run or args.spot_check or args.batch or args.search or args.under):
        raise ClassmarkError("--dry-run, --spot-check and the filters go with --precision, not with --from.")
    if not args.table and (args.checked or args.overrule):
        raise ClassmarkError("--checked and --overrule go with --from, not with --precision.")
    with opened(args.base, curator=args.curator) as workspace:
        if args.table:
            accept_from(workspace, args)
        else:
            # It brings the engine with it, which a table of decisions should not wait for.
            from classmark.cli.accept_bulk import accept_in_bulk

            print(accept_in_bulk(workspace, args))
