"""Files that are not read, named for what they are and with what to do instead."""

import re

from classmark.domain.errors import ClassmarkError
from classmark.formats import xml_records
from classmark.formats.source import Source

_AS_RIS = "export the references as RIS"
_AS_MARC = "export the records as MARC 21 or MARCXML"
_ANY_WAY = "export it as a table, MARC, RIS or TBX"
_UNPACK = "unpack it first"
_AS_KNOWLEDGE = "if it is Wikipedia, add it as knowledge"
_BY_BYTES = (
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected Office file", "save it as XLSX or DOCX, unlocked"),
    (rb"PK\x03\x04.*opendocument", "an OpenDocument file", "save it as XLSX or DOCX"),
    (rb"PK\x03\x04", "a ZIP archive", _UNPACK),
    (rb"BZh\d1AY", "a bzip2 archive", f"unpack it first or, {_AS_KNOWLEDGE}"),
    (rb"\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar", "an archive", _UNPACK),
    (rb"SQLite format 3", "a database", "a case-base is opened or merged, not imported"),
    (rb"ZIM\x04", "a ZIM archive", _AS_KNOWLEDGE),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*", "an image", ""),
    (rb"\{\\rtf", "an RTF document", "save it as DOCX"),
)
_BY_TEXT = (
    (
        r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)",
        "a web page",
        "download the records themselves",
    ),
    (r"\A\s*<mediawiki", "a MediaWiki dump", _AS_KNOWLEDGE),
    (r"\A\s*(?:\{\s*[\"}]|\[\s*[\[{\"\]])", "JSON that holds no MARC", "export CSV, MARC, RIS or BioC XML"),
    (r"\A\d{9} (?:FMT|LDR) ", "Aleph's sequential format", _AS_MARC),
    (r"\A### \d{5}|\A\d{5}[a-z]M2\.0|<datensatz[\s>]", "MAB2", _AS_MARC),
    (r"^\*\*\* DOCUMENT BOUNDARY", "Sirsi's flat format", _AS_MARC),
    (r"\AScopus\s+EXPORT DATE", "Scopus's plain text", _AS_RIS),
    (
        r'^"?TITLE"?[,;\t].*\n"?(?:AUTHOR NAMES|SOURCE|ORIGINAL TITLE|ABSTRACT)"?[,;\t]',
        "Embase's table with fields by row",
        "export it with fields by column, or as RIS",
    ),
    (r"^\*NEWRECORD", "MeSH in its ASCII format", "download the descriptors as XML"),
    (r"<tmx[\s>]|<xliff[\s>]", "a translation memory", "export its terms as TBX or a table"),
    (r"<(?:article|pmc-articleset|TEI)[\s>]", "an article in XML", "import its PDF, or its text as .txt"),
    (r"^(?:Prefix|Ontology)[(:]|<Ontology[\s>]", "OWL", "convert it to SKOS or OBO"),
    (r"<b:Sources?[\s>]", "Word's bibliography", _AS_RIS),
    (r"^0500 [A-Z][a-z]", "PICA3", "download the records from WinIBW as PICA+"),
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")

_TAG = r"(?:[%.][A-Z0-9]|\.?[A-Z][A-Z0-9]|\d{3}[A-Z@]?|[A-Z0-9]{3,4}(?= *- )|[<\[]\w+[>\]])[-:.]?(?:\s|$)"
# The sections of a structured abstract have names too, but they hold sentences.
_FIELD = r"(?i:title|titel|authors?) ?[:=]|(?!.{100}|.*\w{3}\W?\.\s*$)[^\W\d][\w ()/.-]{0,30}(?::\s+\S|\s?=)"
_COLUMNS = r".*\S(?:\t| ?\| ?| {4})\s*\S|(?:[^,;]{0,60}[,;](?! )){2}"
# What marks a line as structure, the share of such lines that marks a file, and the cause that is given.
_STRUCTURES = (
    (_TAG, 0.45, "start with tags"),
    (_FIELD, 0.4, "start with the names of fields"),
    (_COLUMNS, 0.6, "are columns with no header that it knows"),
    (r".*(?:[{}]\s*[,;]?$|</\w+>|\\\w+\{|\);$)", 0.3, "hold markup or code"),
)


class StructuredTextError(ClassmarkError):
    """The file can still be read, if the user says that it is plain text."""


def _structure(opening: str) -> str:
    lines = [line for line in opening.split("\n")[:400] if line.strip()]
    flush = [line for line in lines if not line[0].isspace()]
    for pattern, share, cause in _STRUCTURES:
        marked = list(filter(re.compile(pattern).match, flush))
        if len(marked) > max(2, share * len(flush)):
            return f"its lines {cause}, as in “{marked[0].strip()[:40]}”"
    if len(flush) < 0.7 * len(lines) and sum(map(len, flush)) < 40 * len(flush) > 40:
        return "its lines are headings with indented values"
    labels = re.findall(r"(?im)^(?:title|titel)\W*$", opening)
    return f"the line “{labels[0].strip()}” comes again and again" if len(labels) > 1 else ""


def refuse_structure(source: Source) -> None:
    """Prose and lists of terms have no mark of their own, so they are known by having no structure."""
    if cause := _structure(source.opening):
        raise StructuredTextError(
            f"{source.name} is in no format that Classmark knows: {cause}. Export it as a table, MARC or "
            "RIS. If it is plain text after all, say so in the import window, or with --plain-text."
        )


def _sentence(source: Source, name: str, advice: str) -> str:
    return f"{source.name} is {name}, which Classmark does not import{'; ' * bool(advice)}{advice}."


def by_signature(source: Source) -> str:
    """Why the file is refused, if its first bytes tell."""
    found = (row for row in _BY_BYTES if re.match(row[0], source.head, re.DOTALL))
    return next((_sentence(source, name, advice) for _, name, advice in found), "")


def by_text(source: Source) -> str:
    """Why a file in none of the known formats cannot be a table or plain text, if it cannot."""
    opening = source.opening
    if not opening.strip():
        return f"{source.name} is empty."
    # Bytes that are no text pass as UTF-16, but then have no spaces or line ends.
    spaced = re.search(r"[ \n\t,;]", opening[:200]) or opening.isascii()
    if len(_CONTROLS.findall(opening)) > len(opening) / 20 or (b"\0" in source.head and not spaced):
        return f"{source.name} is a binary file in no format that Classmark imports."
    for pattern, name, advice in _BY_TEXT:
        if re.search(pattern, opening[:8000], re.MULTILINE):
            return _sentence(source, name, advice)
    if xml_records.is_xml(source) and not re.match(r"\s*<(?:b|i|p|em|sub|sup)>", opening):
        root = re.search(r"<([A-Za-z_][\w.:-]*)", opening)
        return _sentence(source, f"XML of the kind “{root[1][:40] if root else ''}”", _ANY_WAY)
    return ""
