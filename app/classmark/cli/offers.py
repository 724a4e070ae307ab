"""What `accept --precision` and `spot-check` share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from classmark.cli.common import StderrProgress
from classmark.domain.errors import ClassmarkError
from classmark.workflows.library.browsing import branch_named
from classmark.workflows.review.bulk import Plan, plan_bulk
from classmark.workflows.review.queueing import QueueFilter, listing
from classmark.workflows.review.suggesting import batches
from classmark.workflows.workspace import Workspace


def precision(value: str) -> float:
    """`0.95`, `95` and `95%` mean the same."""
    number = float(value.rstrip("%").replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+%?", value) else 0.0
    share = number / 100 if number > 1 or value.endswith("%") else number
    if not 0 < share < 1:
        raise ArgumentTypeError(f"{value} is no precision between 0 and 1, such as 0.95")
    return share


def filter_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("with --precision, only the items")
    group.add_argument("--batch", metavar="FILE", help="that were imported from the file of this name")
    group.add_argument("--search", metavar="WORDS", help="that hold these words")
    group.add_argument("--under", metavar="CLASS", default="", help="suggested for this class or schedule")


def plan_for(workspace: Workspace, args: Namespace) -> Plan:
    progress, scheme = StderrProgress(), workspace.scheme(args.scheme)
    named = [batch for batch, files, _ in batches(workspace) if f", {args.batch}," in f", {files},"]
    if args.batch and not named:
        raise ClassmarkError(f"No file named {args.batch} has been imported.")
    wanted = QueueFilter(args.search or "", branch=branch_named(scheme, args.under))
    filters = [replace(wanted, batch=batch) for batch in named] if args.batch else [wanted]
    ids = [item for one in filters for item in listing(workspace, scheme.name, one, progress=progress).ids]
    return plan_bulk(workspace, scheme.name, ids, progress)
