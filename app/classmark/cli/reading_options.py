"""How a file is to be read, for `import` and `inspect`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from classmark.domain.reading import ReadOptions
from classmark.formats.columns import ROLES


def _column_role(value: str) -> tuple[str, str]:
    header, equals, role = value.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{value} is not HEADER=ROLE")
    return header, role.casefold()


def reading_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--class-column", metavar="COLUMN", default="", help="the column or field with your class"
    )
    parser.add_argument(
        "--column",
        metavar="HEADER=ROLE",
        type=_column_role,
        action="append",
        default=[],
        help=f"read a column in this role, or with no role ignore it: {', '.join(ROLES)}",
    )
    parser.add_argument(
        "--plain-text",
        action="store_true",
        help="read it as prose or a list of terms, whatever it looks like",
    )
    for name, what in (("language", "language"), ("source", "UMLS source"), ("type", "semantic type")):
        parser.add_argument(f"--{name}", action="append", default=[], help=f"keep only terms of this {what}")


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(
        class_field=args.class_column,
        roles=dict(args.column),
        plain=args.plain_text,
        languages=tuple(args.language),
        sources=tuple(args.source),
        types=tuple(args.type),
    )
