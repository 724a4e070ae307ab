"""The options of `--method masterclass`, for `suggest` and `evaluate`."""

from argparse import ArgumentParser, Namespace

from classmark.domain.errors import ClassmarkError
from classmark.published.masterclass.settings import PUBLISHED, Settings


def masterclass_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("masterclass")
    group.add_argument("--d", type=float, help=f"distance threshold, 0 to 1; default: {PUBLISHED.d}")
    group.add_argument("--p", type=float, help=f"vote threshold, 0 to 1; default: {PUBLISHED.p}")
    group.add_argument(
        "--wider",
        action="store_const",
        const=True,
        help="E2: terms without a class take theirs from the other schemes of terms, or from MeSH",
    )
    group.add_argument("--rules", action="store_const", const=True, help="E3: add the rules on a term's form")


def masterclass_settings(args: Namespace) -> Settings:
    given = {
        name: value for name in ("d", "p", "wider", "rules") if (value := getattr(args, name)) is not None
    }
    if given and args.method != "masterclass":
        raise ClassmarkError(f"--{next(iter(given))} goes with --method masterclass.")
    return Settings(**given)
