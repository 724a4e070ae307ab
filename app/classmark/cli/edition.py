"""`classmark edition`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, scheme_option
from classmark.workflows.library.editions import apply_moves, load_edition, suggest_moves, write_moves
from classmark.workflows.workspace import opened

_SHOWN = 20


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    parser.add_argument("--classes", metavar="FILE", type=Path, help="the new edition's classes")
    parser.add_argument("--cancelled", metavar="FILE.csv", type=Path, help="a table of cancelled,successors")
    parser.add_argument("--output", metavar="FILE.csv", type=Path, help="write the suggested moves")
    parser.add_argument("--apply", action="store_true", help="move the cases; without this, none is changed")
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        if args.output:
            workspace.output(args.output)
        if args.classes or args.cancelled:
            report = load_edition(workspace, args.scheme, args.classes, args.cancelled)
            print(f"{counted(report.added, 'class', 'classes')} added, {report.cancelled:,} cancelled.")
        moves = suggest_moves(workspace, args.scheme, StderrProgress())
        print(f"{counted(len({move.item.id for move in moves}), 'case')} in cancelled classes.")
        if args.output:
            write_moves(workspace, moves, args.output)
        if args.apply:
            print(f"Moved {counted(apply_moves(workspace, args.scheme, moves), 'case')}.")
            if undecided := sum(not move.new for move in moves):
                print(f"No successor could be told for {undecided:,}; `classmark audit` lists them.")
        elif moves:
            for move in moves[:_SHOWN]:
                print(f"  {move.item.public_id}: {move.old} -> {move.new or '?'}  {move.item.name[:60]}")
            print("No case was changed: --output writes every move, and --apply makes them.")
