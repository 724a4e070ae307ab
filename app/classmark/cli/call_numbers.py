"""`classmark call-numbers`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from classmark.cli.common import base_argument, counted, curator_option, scheme_option
from classmark.domain.call_number import CLASS_ONLY, Cutter, example
from classmark.workflows.shelving import policy
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    curator_option(parser)
    parser.add_argument("--cutter", type=Cutter, choices=list(Cutter), help="M85, MUL or none")
    parser.add_argument("--work-mark", action=BooleanOptionalAction)
    parser.add_argument("--year", action=BooleanOptionalAction)
    parser.add_argument(
        "--place", action=BooleanOptionalAction, help="a Table G code where the class takes one"
    )
    parser.add_argument("--prefix", metavar="TEXT")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--class-only", action="store_true", help="nothing follows the class")
    start.add_argument("--guess", action="store_true", help="go by the library's own call numbers again")
    parser.add_argument(
        "--table-g", metavar="FILE", type=Path, help="load a table with the columns code and place"
    )


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        scheme = policy.shelved_scheme(workspace, args.scheme)
        if args.table_g:
            print(f"Table G: {counted(policy.load_places(workspace, args.table_g), 'place')} loaded.")
        guess = policy.guessed(workspace, scheme)
        now = (
            CLASS_ONLY
            if args.class_only
            else guess.policy
            if args.guess
            else policy.policy_of(workspace, scheme)
        )
        changes = {name: value for name in asdict(now) if (value := getattr(args, name)) is not None}
        if changes or args.class_only or args.guess:
            policy.set_policy(
                workspace, scheme, None if args.guess and not changes else replace(now, **changes)
            )
        chosen = policy.chosen(workspace, scheme)
    if chosen:
        why = "as this case-base keeps it"
    elif guess.evidence:
        why = f"as guessed from {counted(guess.evidence, 'call number')} of yours"
    else:
        why = "which is the usual way; none of yours has been imported"
    print(f"A call number looks like {example(chosen or guess.policy, scheme.notation)}, {why}.")
