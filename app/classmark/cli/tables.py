"""Printing tables of figures."""

import json
from argparse import ArgumentParser
from collections.abc import Sequence

from classmark.evaluation.tables import Table


def json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object; shares are percentages")


def print_tables(tables: Sequence[Table], as_json: bool, **about: str) -> None:
    if as_json:
        print(json.dumps(about | {table.name: table.as_json() for table in tables}, ensure_ascii=False))
    else:
        print("\n\n".join(table.as_text() for table in tables))
