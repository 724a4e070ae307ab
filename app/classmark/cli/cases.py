"""`classmark cases`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, scheme_option
from classmark.domain.cases import Origin
from classmark.workflows.library import browsing
from classmark.workflows.review import editing
from classmark.workflows.workspace import Workspace, opened

_PAGE = 5000
_ORIGINS = [str(origin) for origin in Origin if origin is not Origin.REFERENCE]


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    scheme_option(parser)
    parser.add_argument("--under", metavar="CLASS", default="", help="only this class or schedule")
    parser.add_argument("--search", metavar="WORDS", default="", help="only cases that hold these words")
    parser.add_argument("--origin", choices=_ORIGINS, help="only cases of this origin")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--tree", action="store_true", help="print the classes with their counts instead")
    way.add_argument("--history", metavar="ID", help="print this item's history instead")
    way.add_argument(
        "--confirm", metavar="ID", nargs="+", help="these cases are right; audits leave them out"
    )
    way.add_argument("--retire", metavar="ID", nargs="+", help="these cases stop being precedents")
    curator_option(parser)


def _print(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Tab-separated, with no tab or line break left inside a cell."""
    print(*header, sep="\t")
    sys.stdout.writelines("\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in rows)


def _cases(workspace: Workspace, args: Namespace) -> Iterator[Sequence[object]]:
    branch = browsing.branch_named(workspace.scheme(args.scheme), args.under)
    origin = Origin(args.origin) if args.origin else None
    ids = browsing.case_ids(workspace, args.scheme, branch, args.search, origin, StderrProgress())
    return (
        (
            row.item.public_id,
            " | ".join(row.standing.classes),
            row.standing.call_number,
            row.standing.origin,
            row.item.name,
        )
        for start in range(0, len(ids), _PAGE)
        for row in browsing.case_rows(workspace, args.scheme, ids[start : start + _PAGE]).values()
    )


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        if args.tree:
            nodes = browsing.tree(workspace, args.scheme)
            header = ("class", "parent", "own", "total", "label")
            _print(header, ((n.class_id, n.parent, n.own, n.total, n.caption) for n in nodes))
        elif args.history:
            (item,) = browsing.items_named(workspace, args.scheme, [args.history])
            events = browsing.case_history(workspace, args.scheme, item)
            _print(
                ("time", "curator", "what", "class", "suggested", "note"),
                (
                    (e.time, e.curator, e.what, " | ".join(e.classes), " | ".join(e.suggested), e.note)
                    for e in events
                ),
            )
        elif args.confirm or args.retire:
            ids = browsing.items_named(workspace, args.scheme, args.confirm or args.retire)
            (editing.confirm if args.confirm else editing.retire)(workspace, args.scheme, ids)
            print(f"{'Confirmed' if args.confirm else 'Retired'} {counted(len(ids), 'case')}.")
        else:
            _print(("id", "class", "call number", "origin", "name"), _cases(workspace, args))
