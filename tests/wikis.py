"""Small MeSH files, MediaWiki dumps and ZIM files, written for the tests."""

import hashlib
import lzma
import random
import struct
from xml.sax.saxutils import escape, quoteattr

import zstandard

DESCRIPTORS = [
    ("D1", "Cardiovascular Diseases", ["C14"], []),
    ("D2", "Heart Diseases", ["C14.280"], ["Cardiac Disease", "Disease, Heart"]),
    ("D3", "Heart Failure", ["C14.280.434"], ["Cardiac Failure", "Failure, Heart"]),
    ("D4", "Heart", ["A07.541"], []),
    ("D5", "Diabetes Mellitus, Type 2", ["C18.452", "C19.246"], ["NIDDM"]),
    ("D6", "Acquired Immunodeficiency Syndrome", ["C01.221"], ["AIDS"]),
    ("D7", "Neoplasms", ["C04"], ["Tumor"]),
    ("D8", "Tumor Necrosis Factor-alpha", ["D12.644"], ["TNF-alpha"]),
    ("D9", "Heart Neoplasms", ["C04.588", "C14.280.459"], []),
    ("D10", "Leukemia", ["C04.557"], ["ALL"]),
    ("D11", "Wills", ["I01.880"], []),
    ("D12", "Influenza, Human", ["C01.748"], ["Influenza"]),
]

CLASS_NUMBERS = {"D2": "WG 210", "D3": "WG 370"}


def write_mesh(path, descriptors=DESCRIPTORS):
    records = "".join(
        f"<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI>"
        f"<DescriptorName><String>{escape(name)}</String></DescriptorName>"
        f"<NLMClassificationNumber>{CLASS_NUMBERS.get(ui, '')}</NLMClassificationNumber>"
        f"<TreeNumberList>{''.join(f'<TreeNumber>{tree}</TreeNumber>' for tree in trees)}</TreeNumberList>"
        f'<ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>About {escape(name)}. And more.</ScopeNote>'
        f"<TermList>{''.join(f'<Term><String>{escape(term)}</String></Term>' for term in terms)}</TermList>"
        "</Concept></ConceptList></DescriptorRecord>"
        for ui, name, trees, terms in descriptors
    )
    path.write_text(f"<DescriptorRecordSet>{records}</DescriptorRecordSet>", encoding="utf-8")
    return path


def write_dump(path, articles, redirects=()):
    """`articles` are (title, wikitext), and `redirects` (title, target)."""
    with path.open("w", encoding="utf-8") as file:
        file.write('<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">')
        file.write("<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>")
        for title, text in articles:
            revision = f"<timestamp>2024-05-06T07:08:09Z</timestamp><text>{escape(text)}</text>"
            file.write(
                f"<page><title>{escape(title)}</title><ns>0</ns><revision>{revision}</revision></page>"
            )
        for title, target in redirects:
            file.write(
                f"<page><title>{escape(title)}</title><ns>0</ns><redirect title={quoteattr(target)}/></page>"
            )
        file.write("</mediawiki>")
    return path


FIELDS = {
    "Common cold": ["virus", "influenza", "cough", "fever", "sneeze", "vaccine", "throat", "infection"],
    "Cold weather": ["winter", "frost", "snow", "glacier", "blizzard", "icicle", "arctic", "sleet"],
}


def write_two_fields(path, count=2400):
    """A wiki in which "cold" is an illness or, twice as often, the weather; "people" is seldom linked."""
    chance = random.Random(0)
    articles = [
        ("Influenza", "'''Influenza''' is caused by a [[virus]]. It is common.\n[[Category:Infections]]")
    ]
    for number in range(count):
        sense, category = ("Cold weather", "Climate") if number % 3 else ("Common cold", "Medicine")
        links = [f"[[{word}]]" for word in chance.sample(FIELDS[sense], 4)] + [f"[[{sense}|cold]]"]
        links.append("[[people]]" if chance.random() < 0.05 else "people")
        chance.shuffle(links)
        articles.append((f"Topic x{number}", f"It is about {' and '.join(links)}.\n[[Category:{category}]]"))
    return write_dump(path, articles, [("Flu", "Grippe"), ("Grippe", "Influenza")])


def write_zim(path, pages, redirects=(), compression=5, extended=False, namespace="C"):
    """`pages` maps paths to HTML, two to a cluster. Compression: 1 none, 4 xz, 5 Zstandard."""
    contents = [(namespace, name, 0, html.encode()) for name, html in pages.items()]
    contents += [(namespace, "style.css", 1, b"p {}"), ("M", "Date", 1, b"2026-03-04")]
    entries = [
        struct.pack("<HBcIII", mime, 0, space.encode(), 0, number // 2, number % 2) + name.encode() + b"\0\0"
        for number, (space, name, mime, _) in enumerate(contents)
    ]
    for name, target in redirects:
        fields = struct.pack("<HBcII", 0xFFFF, 0, namespace.encode(), 0, list(pages).index(target))
        entries.append(fields + name.encode() + b"\0\0")
    clusters = []
    for first in range(0, len(contents), 2):
        blobs = [blob for *_, blob in contents[first : first + 2]]
        code = f"<{len(blobs) + 1}{'Q' if extended else 'I'}"
        bounds = [struct.calcsize(code) + sum(map(len, blobs[:n])) for n in range(len(blobs) + 1)]
        pack = {1: bytes, 4: lzma.compress, 5: zstandard.compress}[compression]
        clusters.append(
            bytes([compression + 16 * extended]) + pack(struct.pack(code, *bounds) + b"".join(blobs))
        )
    body, places = b"text/html\0text/plain\0\0", []
    for part in entries + clusters:
        places.append(80 + len(body))
        body += part
    at = 80 + len(body)
    body += struct.pack(f"<{len(places)}Q", *places)
    counts = len(entries), len(clusters)
    fields = *counts, at, 0, at + 8 * len(entries), 80, 0, 0, 80 + len(body)
    data = struct.pack("<4sHH16sIIQQQQIIQ", b"ZIM\x04", 6, 1, bytes(16), *fields) + body
    path.write_bytes(data + hashlib.md5(data).digest())
    return path
