"""`classmark evaluate`."""

from argparse import ArgumentParser, Namespace

from classmark.cli.common import StderrProgress, base_argument, scheme_option
from classmark.cli.masterclass_options import masterclass_arguments, masterclass_settings
from classmark.cli.tables import json_option, print_tables
from classmark.domain.errors import ClassmarkError
from classmark.workflows.quality.evaluating import evaluate, learning_curves
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.methods import METHODS


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    methods = sorted({name for _, name in METHODS})
    parser.add_argument(
        "--method", choices=methods, default="best", help="a published one gives its paper's tables"
    )
    json_option(parser)
    parser.add_argument(
        "--paper-preparation",
        action="store_true",
        help="for paper-knn: drop records without notations, main and LC classes, and small classes",
    )
    parser.add_argument("--learning-curve", action="store_true", help="the learning curves of bow and boc")
    masterclass_arguments(parser)


def run(args: Namespace) -> None:
    if args.learning_curve and args.method not in ("best", "bow", "boc"):
        raise ClassmarkError("--learning-curve goes with --method bow or boc, or with no method.")
    settings, progress = masterclass_settings(args), StderrProgress()
    with opened(args.base) as workspace:
        if args.learning_curve and args.method == "best":
            tables = learning_curves(workspace, args.scheme, progress=progress)
        else:
            tables = evaluate(workspace, args.scheme, args.method, args.paper_preparation, settings, progress)
        print_tables(tables, args.json, scheme=workspace.scheme(args.scheme).name, method=args.method)
