"""`classmark link`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress, base_argument, counted, positive, scheme_option
from classmark.domain.errors import ClassmarkError
from classmark.domain.vocabularies import MESH
from classmark.workflows.terms import linking
from classmark.workflows.workspace import opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--output", metavar="FILE.csv", type=Path, required=True)
    parser.add_argument("--top", metavar="N", type=positive, default=5, help="rows an item; default: 5")
    parser.add_argument(
        "--vocabulary",
        metavar="NAME",
        default=MESH,
        help="a file of terms, or a scheme; default: installed MeSH",
    )
    scheme_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base) as workspace:
        if args.vocabulary == MESH:
            vocabulary = linking.installed_mesh()
        elif (path := Path(args.vocabulary)).is_file():
            if args.output.exists() and args.output.samefile(path):
                raise ClassmarkError(f"{path.name} is the vocabulary; choose another name for the output.")
            vocabulary = linking.vocabulary_in_file(path)
        else:
            vocabulary = linking.vocabulary_of_scheme(workspace, args.vocabulary)
        count = linking.write_links(
            workspace, args.scheme, args.output, vocabulary, args.top, StderrProgress()
        )
    print(f"Wrote links to {vocabulary.name} for {counted(count, 'item')} to {args.output}.")
