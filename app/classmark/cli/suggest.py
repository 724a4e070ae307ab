"""`classmark suggest`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, positive, scheme_option
from classmark.cli.extract_terms import WHAT_TO_LOAD
from classmark.cli.masterclass_options import masterclass_arguments, masterclass_settings
from classmark.domain.scheme import Kind
from classmark.workflows.exporting.suggestions import write_suggestions
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.methods import METHODS, method_for

_WHAT_TO_LOAD = "Import classified items first, or install knowledge (see `classmark knowledge list`)."


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--output", metavar="FILE.csv", type=Path, required=True)
    scheme_option(parser)
    parser.add_argument("--top", metavar="N", type=positive, default=5, help="classes an item; default: 5")
    parser.add_argument("--method", choices=sorted({name for _, name in METHODS}), default="best")
    parser.add_argument("--call-numbers", action="store_true", help="add a last column, call number")
    masterclass_arguments(parser)


def run(args: Namespace) -> None:
    settings, progress, engine = masterclass_settings(args), StderrProgress(), None
    with opened(args.base) as workspace:
        scheme = workspace.scheme(args.scheme)
        method_for(scheme, args.method)
        if args.method == "masterclass":
            from classmark.workflows.workspace.masterclass import masterclass_with

            engine = masterclass_with(workspace, scheme.name, settings, progress)
        count, unanswered = write_suggestions(
            workspace, args.scheme, args.output, args.top, args.method, progress, engine, args.call_numbers
        )
    print(f"Wrote suggestions for {counted(count, 'item')} to {args.output}.")
    if unanswered:
        advice = WHAT_TO_LOAD if scheme.kind is Kind.TERMS else _WHAT_TO_LOAD
        print(f"No class could be offered for {counted(unanswered, 'item')}. {advice}", file=sys.stderr)
    elif not count and scheme.kind is Kind.TERMS:
        print(
            "No term waits. `classmark extract-terms` finds the terms of imported abstracts.", file=sys.stderr
        )
