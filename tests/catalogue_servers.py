"""SRU servers on 127.0.0.1. No test ever asks a real catalogue."""

import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import pytest

from classmark.formats.sru import Catalogue

HEART, LIVER, UNKNOWN = "9780781769464", "9780306406157", "9781234567897"


def marc(identifier, isbn, title, year="2011", author="", *fields):
    """`fields` are (tag, indicators, code, value, code, value...)."""
    fields = [("020", "  ", "a", isbn), ("245", "10", "a", title), *fields]
    fields += [("100", "1 ", "a", author)] if author else []
    body = "".join(
        f'<datafield tag="{tag}" ind1="{marks[0]}" ind2="{marks[1]}">'
        + "".join(
            f'<subfield code="{code}">{escape(value)}</subfield>'
            for code, value in zip(parts[::2], parts[1::2], strict=True)
        )
        + "</datafield>"
        for tag, marks, *parts in sorted(fields, key=lambda field: field[0])
    )
    return (
        '<record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 a 4500</leader>'
        f'<controlfield tag="001">{identifier}</controlfield>'
        f'<controlfield tag="008">110101s{year}    xxu           000 0 eng d</controlfield>{body}</record>'
    )


HEART_RECORD = marc(
    *("n1", HEART, "Heart failure in practice", "2011", "Marsh, Edith"),
    ("060", "00", "a", "WG 370"),
    ("650", "12", "a", "Heart Failure", "x", "therapy"),
    ("650", " 0", "a", "Heart failure"),
)
# An older record has the ISBN with ten digits only, and with its hyphens.
LIVER_RECORD = marc("n2", "0-306-40615-2", "The liver and its diseases", "1998", "Okafor, Ngozi")


def reply(*records, diagnostic=""):
    held = "".join(f"<record><recordData>{record}</recordData></record>" for record in records)
    refusal = (
        '<diagnostics><diagnostic xmlns="http://www.loc.gov/zing/srw/diagnostic/">'
        f"<uri>info:srw/diagnostic/1/{diagnostic}</uri><message>Not so</message></diagnostic></diagnostics>"
    )
    return (
        '<?xml version="1.0"?><searchRetrieveResponse xmlns="http://www.loc.gov/zing/srw/">'
        f"<numberOfRecords>{len(records)}</numberOfRecords><records>{held}</records>"
        f"{refusal if diagnostic else ''}</searchRetrieveResponse>"
    ).encode()


@pytest.fixture(autouse=True)
def no_real_catalogues(home, monkeypatch):
    """An empty list, which a child process finds too; and no standard one, should a test change its home."""
    (home / "catalogues.json").write_text("[]", encoding="utf-8")
    monkeypatch.setattr("classmark.workflows.books.catalogues.STANDARD", ())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


class Servers:
    """`queries` has (server's name, CQL) for each request."""

    def __init__(self):
        self.queries, self.stop, self._answers = [], threading.Event(), {}
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                name = address.path[1:]
                outer.queries.append((name, parse_qs(address.query).get("query", [""])[0]))
                answer = outer._answers[name]
                try:
                    answer(self) if callable(answer) else self.send(answer)
                except OSError:
                    self.close_connection = True

            def send(self, body, status=200, **headers):
                self.send_response(status)
                for header, value in headers.items():
                    self.send_header(header, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, name, answer):
        """`answer` is a reply's bytes, or a function of the request's handler."""
        self._answers[name] = answer
        return Catalogue(name, f"http://127.0.0.1:{self.server.server_port}/{name}")

    def silent(self, name):
        return self.add(name, lambda _: self.stop.wait(20))


@pytest.fixture
def servers():
    running = Servers()
    yield running
    running.stop.set()
    running.server.shutdown()
    running.server.server_close()


_ZEBRA_FILES = {
    "zebra.cfg": "profilePath: .:/usr/share/idzebra-2.0/tab\nmodulePath: {modules}\n"
    "recordType: dom.dom.xml\nattset: bib1.att\nencoding: utf-8\n",
    "dom.xml": '<dom><extract><xslt stylesheet="index.xsl"/></extract>'
    '<retrieve name="marc"><xslt stylesheet="same.xsl"/></retrieve>'
    '<input><xmlreader level="1"/></input></dom>',
    "index.xsl": '<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform"'
    ' xmlns:m="http://www.loc.gov/MARC21/slim" xmlns:z="http://indexdata.com/zebra-2.0">'
    '<x:template match="/m:record"><z:record>'
    + "".join(
        f'<x:for-each select="m:datafield[@tag={tag}]/m:subfield">'
        f'<z:index name="{index}:w"><x:value-of select="."/></z:index></x:for-each>'
        for tag, index in ((20, "ISBN"), (245, "Title"), (100, "Author"))
    )
    + "</z:record></x:template></x:stylesheet>",
    "same.xsl": '<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform">'
    '<x:output encoding="UTF-8"/><x:template match="/"><x:copy-of select="."/></x:template></x:stylesheet>',
    "cql.txt": "set.cql = info:srw/cql-context-set/1/cql-v1.2\nset.dc = info:srw/cql-context-set/1/dc-v1.1\n"
    "set.bath = http://zing.z3950.org/cql/bath/2.0/\nindex.bath.isbn = 1=ISBN\nindex.dc.title = 1=Title\n"
    "index.dc.creator = 1=Author\nrelation.eq = 2=3\nposition.any = 3=3 6=1\nstructure.* = 4=1\n"
    "truncation.none = 5=100\n",
    "server.xml": '<yazgfs><listen id="l">tcp:127.0.0.1:{port}</listen><server listenref="l">'
    "<config>zebra.cfg</config><cql2rpn>cql.txt</cql2rpn><retrievalinfo>"
    '<retrieval syntax="xml" name="marcxml"><backend syntax="xml" name="marc"/></retrieval>'
    "</retrievalinfo></server></yazgfs>",
}


def start_zebra(folder, records):
    """Index Data's Zebra, the server behind Koha, with these records. Returns its process and catalogue."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    modules = next(Path("/usr/lib").glob("*/idzebra-2.0/modules"), "/usr/lib/idzebra-2.0/modules")
    for name, text in _ZEBRA_FILES.items():
        (folder / name).write_text(text.format(port=port, modules=modules), encoding="utf-8")
    (folder / "records.xml").write_text(f"<collection>{''.join(records)}</collection>", encoding="utf-8")
    subprocess.run(["zebraidx-2.0", "update", "records.xml"], cwd=folder, check=True, capture_output=True)
    process = subprocess.Popen(["zebrasrv-2.0", "-l", "log.txt", "-f", "server.xml"], cwd=folder)
    for _ in range(400):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return process, Catalogue("Zebra", f"http://127.0.0.1:{port}/Default")
        time.sleep(0.025)
    process.terminate()
    raise TimeoutError("Zebra did not start")


@pytest.fixture(scope="session")
def zebra(tmp_path_factory):
    if not shutil.which("zebrasrv-2.0"):
        pytest.skip("Zebra is not installed (Debian's idzebra-2.0-utils and libidzebra-2.0-mod-dom)")
    process, catalogue = start_zebra(tmp_path_factory.mktemp("zebra"), [HEART_RECORD, LIVER_RECORD])
    yield catalogue
    process.terminate()
    process.wait()
