"""What `accept --precision` and `spot-check` share."""

from argparse import Namespace
from dataclasses import replace

from classmark.cli.common import StderrProgress
from classmark.domain.errors import ClassmarkError
from classmark.workflows.library.browsing import branch_named
from classmark.workflows.review.bulk import Plan, plan_bulk
from classmark.workflows.review.queueing import QueueFilter, listing
from classmark.workflows.review.suggesting import batches
from classmark.workflows.workspace import Workspace


def plan_for(workspace: Workspace, args: Namespace) -> Plan:
    progress, scheme = StderrProgress(), workspace.scheme(args.scheme)
    named = [batch for batch, files, _ in batches(workspace) if f", {args.batch}," in f", {files},"]
    if args.batch and not named:
        raise ClassmarkError(f"No file named {args.batch} has been imported.")
    wanted = QueueFilter(args.search or "", branch=branch_named(scheme, args.under))
    filters = [replace(wanted, batch=batch) for batch in named] if args.batch else [wanted]
    ids = [item for one in filters for item in listing(workspace, scheme.name, one, progress=progress).ids]
    return plan_bulk(workspace, scheme.name, ids, progress)
