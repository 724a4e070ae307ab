"""`classmark add`."""

import sys
from argparse import ArgumentParser, Namespace

from classmark.cli.common import base_argument, curator_option, scheme_option
from classmark.domain.items import Document
from classmark.workflows.books import catalogues
from classmark.workflows.books.adding import add_book
from classmark.workflows.books.form import FilledForm, book_of, check
from classmark.workflows.books.holdings import holdings_of, reference_records
from classmark.workflows.books.looking_up import has_title, look_up
from classmark.workflows.headings.current import descriptors
from classmark.workflows.workspace import Workspace, opened


def arguments(parser: ArgumentParser) -> None:
    base_argument(parser)
    parser.add_argument("--title", metavar="T", default="", help="a colon begins the subtitle")
    parser.add_argument(
        "--author", metavar="A", action="append", default=[], help="“Katz, Arnold”; repeatable"
    )
    parser.add_argument(
        "--edited", action="store_true", help="the names are editors: it files under its title"
    )
    parser.add_argument("--edition", metavar="E", default="")
    parser.add_argument("--year", metavar="Y", default="")
    parser.add_argument("--isbn", metavar="N", default="")
    parser.add_argument("--subject", metavar="S", action="append", default=[], help="the primary one first")
    parser.add_argument("--lookup", action="store_true", help="send the ISBN or title to other catalogues")
    parser.add_argument("--copy", action="store_true", help="add it even if the library has it already")
    scheme_option(parser)
    curator_option(parser)


def run(args: Namespace) -> None:
    main_entry = "title" if args.edited else ""
    form = FilledForm(
        args.isbn, args.title, (*args.author,), main_entry, args.edition, args.year, (*args.subject,)
    )
    check(form)
    with opened(args.base, create=True, curator=args.curator) as workspace:
        record = _record(workspace, book_of(form, descriptors(workspace)), args)
        added = add_book(
            workspace, args.scheme, form.over(FilledForm.of(record)) if record else form, record, args.copy
        )
    for holding in added.holdings:
        print(holding)
    if added.book is None:
        print("Nothing was added; use --copy for another copy.")
    else:
        source = f", from {added.book.supplier}" if added.book.supplier else ""
        print(f"Added “{added.book.name}” to the queue as {added.book.public_id}{source}.")


def _record(workspace: Workspace, book: Document, args: Namespace) -> Document | None:
    records = reference_records(workspace, book)
    held = not args.copy and any(holding.same for holding in holdings_of(workspace, "nlm", book))
    if args.lookup and not records and not held:
        asked = catalogues.in_use()
        print(catalogues.what_is_sent(asked), file=sys.stderr)
        found = look_up(asked, book)
        for remark in found.remarks:
            print(remark, file=sys.stderr)
        records = found.records
    if records and not book.isbns:
        # Nobody is there to choose among editions, and a guess would bring a wrong ISBN and year.
        records = tuple(r for r in records if has_title(r, book.name) and book.year in ("", r.year))
        if not records or len({(record.year, record.authors[:1]) for record in records}) > 1:
            print("No one record fits; give the ISBN, or the whole title, author and year.", file=sys.stderr)
            return None
    return records[0] if records else None
