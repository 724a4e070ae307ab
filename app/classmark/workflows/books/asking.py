"""Asking one catalogue over the network, within limits of time and size."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from email.message import Message
from http.client import HTTPException
from threading import Thread
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

from classmark import __version__
from classmark.domain.items import Document
from classmark.formats import sru
from classmark.formats.sru import BadReplyError, Catalogue
from classmark.knowledge.download import cause_of, secure_context

# For the whole reply: somebody is waiting with a book in the hand.
SECONDS = 10.0
LARGEST_REPLY = 5 << 20
_TOO_SLOW = "did not answer in time"


class _SameHost(HTTPRedirectHandler):
    """The user was told which hosts a search goes to."""

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: Message, newurl: str
    ) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(newurl)
        if new.hostname != old.hostname or new.scheme not in (old.scheme, "https"):
            fp.close()
            raise BadReplyError("has moved to another address, which was not asked")
        # The old page's body is of no use, and could be endless.
        fp.close()
        return super().redirect_request(req, fp, code, msg, headers, newurl)  # type: ignore[arg-type]


def ask(catalogue: Catalogue, query: str, waiting: Callable[[], object]) -> list[Document]:
    """The records found, or a BadReplyError. `waiting` is called ten times a second, and may cancel."""
    address, deadline = sru.request_address(catalogue, query), time.monotonic() + SECONDS
    reply: Future[bytes] = Future()

    def fetch() -> None:
        try:
            reply.set_result(_fetch(address, deadline))
        except Exception as error:
            reply.set_exception(error)

    waiting()
    # A socket's timeout covers neither finding the host nor a server that trickles; leaving a thread does.
    Thread(target=fetch, name="look-up", daemon=True).start()
    while not wait([reply], 0.1).done:
        waiting()
        if time.monotonic() > deadline:
            raise BadReplyError(_TOO_SLOW)
    return sru.documents_in(reply.result())


def _fetch(address: str, deadline: float) -> bytes:
    opener = build_opener(_SameHost, HTTPSHandler(context=secure_context()))
    request = Request(address, headers={"User-Agent": f"Classmark/{__version__}"})
    data = bytearray()
    try:
        with opener.open(request, timeout=SECONDS + 1) as response:
            while chunk := response.read1(1 << 16):
                data += chunk
                if len(data) > LARGEST_REPLY:
                    raise BadReplyError(
                        f"sent more than {LARGEST_REPLY >> 20} MB, which no such search needs"
                    )
                if time.monotonic() > deadline:
                    raise BadReplyError(_TOO_SLOW)
    except HTTPError as error:
        error.close()
        raise BadReplyError(f"refused the search (error {error.code})") from None
    except (OSError, HTTPException, ValueError) as error:
        raise BadReplyError(f"could not be asked: {cause_of(error)}") from None
    return bytes(data)
