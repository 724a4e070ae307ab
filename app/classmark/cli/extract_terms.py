"""`classmark extract-terms`."""

import sys
from argparse import ArgumentParser, Namespace

from classmark.cli.common import StderrProgress, base_argument, counted, curator_option, positive
from classmark.workflows.terms.extraction import extract_terms
from classmark.workflows.workspace import opened

WHAT_TO_LOAD = (
    "Import a classified term list (CSV with the columns term and class) or annotated"
    " abstracts (PubTator), or start from MeSH with `classmark extract-terms BASE --from-mesh`."
)


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--scheme", metavar="NAME", help="default: the only scheme of terms, or umls")
    parser.add_argument(
        "--min-frequency",
        metavar="N",
        type=positive,
        help="of a new candidate; default: 1, though a rare phrase must look more like a term",
    )
    parser.add_argument(
        "--from-mesh",
        action="store_true",
        help="first add installed MeSH as a vocabulary, in the scheme mesh",
    )
    curator_option(parser)


def run(args: Namespace) -> None:
    with opened(args.base, curator=args.curator) as workspace:
        found = extract_terms(workspace, args.scheme, args.min_frequency, StderrProgress(), args.from_mesh)
    if args.from_mesh:
        print(f"Added {counted(found.descriptors, 'MeSH descriptor')} as terms.")
    print(
        f"Found {counted(found.candidates, 'new candidate term')} in {counted(found.abstracts, 'abstract')}."
        f" Queued {counted(found.queued, 'occurrence')} in {found.scheme}, and classified {found.matched:,}"
        " by the dictionary, as unreviewed."
    )
    for note in found.notes:
        print(note, file=sys.stderr)
    if not found.has_cases:
        print(f"No term has a class yet. {WHAT_TO_LOAD}", file=sys.stderr)
