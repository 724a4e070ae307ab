"""`classmark inspect`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.reading_options import read_options, reading_options
from classmark.domain.reading import Skipped
from classmark.workflows.importing.inspecting import inspect


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a file, or a folder of texts")
    reading_options(parser)
    parser.add_argument("--as-scheme", action="store_true", help="print the classes that `scheme` would load")


def run(args: Namespace) -> None:
    for found in inspect(args.file, read_options(args), args.as_scheme):
        if isinstance(found, dict):
            # Unicode's own line separators would cut an object in two for some readers.
            line = json.dumps(found, ensure_ascii=False)
            print(line if len(line.splitlines()) == 1 else json.dumps(found))
        elif isinstance(found, Skipped):
            print(f"  at {found.position}, skipped: {found.reason}", file=sys.stderr)
        else:
            print(found, file=sys.stderr)
