"""`classmark knowledge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classmark.cli.common import StderrProgress
from classmark.workflows.library import knowledge


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="show what is installed, and what could be")
    listing.add_argument(
        "--figures", action="store_true", help="add the annotator's figures on held-out articles"
    )
    for action, summary in (
        ("get", "download and install"),
        ("add", "install from files or the encoder's folder, in place of what is installed"),
        ("remove", "remove what is installed"),
    ):
        command = actions.add_parser(action, help=summary)
        command.add_argument("name", metavar="NAME", choices=knowledge.NAMES, help=", ".join(knowledge.NAMES))
        if action == "add":
            command.add_argument("files", metavar="FILE", nargs="+", type=Path)


def run(args: Namespace) -> None:
    if args.action == "list":
        print("\n\n".join(_describe(status, args.figures) for status in knowledge.statuses()))
    elif args.action == "remove":
        knowledge.remove(args.name)
        print(f"Removed {args.name}.")
    else:
        progress = StderrProgress()
        get = args.action == "get"
        entry = knowledge.get(args.name, progress) if get else knowledge.add(args.name, args.files, progress)
        print(f"Installed {args.name}: {entry.contents}, {knowledge.size_text(entry.size)}.")


def _describe(status: knowledge.Status, figures: bool) -> str:
    source, entry = status.source, status.installed
    lines = [f"{source.name}: {source.title}", source.improves]
    if entry:
        state = "Part of the program" if entry.packaged else f"Installed on {entry.date}"
        lines += [
            f"{state}: {entry.contents}, {knowledge.size_text(entry.size)}",
            f"Version: {status.version}",
            *[knowledge.PARTIAL] * status.partial,
        ]
    else:
        size = knowledge.size_text(source.download_size)
        lines.append(f"Not installed; `classmark knowledge get {source.name}` downloads about {size}")
    lines += [f"Licence: {source.licence}", f"Credit: {source.credit}"]
    if entry and figures:
        for name, value in entry.figures.items():
            lines.append(f"{name}: {value:,}" if isinstance(value, int) else f"{name}: {value:.1%}")
    return "\n  ".join(lines)
