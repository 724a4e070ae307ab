"""The dialects of tagged text, a row each. The first whose start and tags are in a file reads it."""

import re
from dataclasses import dataclass

from classmark.formats.citations import Layout


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    # The first line of a record, and a tag with whatever parts it from its value.
    start: re.Pattern[str]
    tag: re.Pattern[str]
    layout: Layout
    # The tags under which each further line is a value of its own, and not the rest of one.
    listed: tuple[str, ...] = ()
    # The tag that closes a record, if one does.
    end: str = ""
    class_fields: tuple[str, ...] = ()


def _dialect(name: str, start: str, tag: str, layout: str, listed: str = "", end: str = "") -> Dialect:
    places = Layout(layout)
    choices = [tag for tag in _CLASS_FIELDS if tag in places.places] + ["CN", "LB", "C1"] * (name == "RIS")
    patterns = re.compile(f"^(?:{start})", re.MULTILINE), re.compile(tag)
    return Dialect(name, *patterns, places, tuple(listed.split(", ")), end, tuple(choices))


_CLASS_FIELDS = ("KW", "MH", "PT", "DE", "K1", "KY", "%K")
_DASHED = r"([A-Z][A-Z0-9]) {1,2}-(?: |$)"
_OVID = r"<\d+\.? ?>\s*$"
_LABELS = """id: UNIQUE IDENTIFIER, MEDLINE PMID, PUI, ACCESSION NUMBER, EMBASE ACCESSION ID,
    EMBASE ACCESSION NUMBER, PROQUEST DOCUMENT ID, PMID; title: TITLE; text: ABSTRACT;
    authors: AUTHOR NAMES, AUTHORS FULL NAME, AUTHORS, AUTHOR, AUTHOR(S);
    year: PUBLICATION YEAR, YEAR OF PUBLICATION, DATE OF PUBLICATION, PUBLICATION DATE, SOURCE;
    language: LANGUAGE OF ARTICLE, LANGUAGE, LANGUAGE OF PUBLICATION; mesh: MESH SUBJECT HEADINGS, MESH;
    subjects: EMTREE MEDICAL INDEX TERMS (MAJOR FOCUS) + EMTREE DRUG INDEX TERMS (MAJOR FOCUS)
    + EMTREE MEDICAL INDEX TERMS + EMTREE DRUG INDEX TERMS + SUBJECT HEADINGS + SUBJECT TERMS + SUBJECTS
    + SUBJECT + AUTHOR KEYWORDS + KEYWORDS + KEYWORD HEADING;
    journal: SOURCE TITLE, PUBLICATION TITLE, SOURCE;
    volume: VOLUME; issue: ISSUE; pages: PAGES, FIRST PAGE + LAST PAGE; doi: DOI, DIGITAL OBJECT IDENTIFIER"""
_LISTS = "AUTHOR NAMES, AUTHORS, AUTHORS FULL NAME, MESH SUBJECT HEADINGS, SUBJECT HEADINGS, KEYWORD HEADING"
_MEDLINE = """title: TI, BTI, TT; authors: FAU + CN, AU + CN; year: DP; language: LA; series: CTI; isbn: ISBN;
    text: AB, OAB; mesh: MH; subjects: OT; journal: JT, TA; volume: VI; issue: IP; pages: PG; doi: LID + AID;
    issn: IS; publisher: PB; publication type: PT; address: AD; id: PMID, PMC"""
_FOUR_WIDE = r"(?=.{4}-)([A-Z]{2,4}) *- ?"

RIS = _dialect(
    "RIS",
    r"[ \t]*TY {1,2}- ",
    r" ?" + _DASHED,
    """kind: TY; id: AN, ID, U2, DO; title: TI, T1, CT, BT; authors: AU, A1; editors: ED, A2; edition: ET;
    year: PY + Y1 + DA; language: LA; series: T3; isbn: SN; text: AB, N2; subjects: KW; doi: DO, L3, M3;
    journal: JF, JO, T2, JA; volume: VL; issue: IS; pages: SP + EP; issn: SN; publisher: PB;
    publication type: M3; address: AD; notes: N1""",
    "KW",
    "ER",
)
DIALECTS = (
    RIS,
    # PubMed Central puts its own number first.
    _dialect("PubMed text", r"\A\s*PMC - PMC", _FOUR_WIDE, _MEDLINE),
    _dialect("PubMed text", r"PMID- ?\d", _FOUR_WIDE, _MEDLINE),
    _dialect(
        "Ovid text",
        _OVID,
        _DASHED,
        """id: UI, AN; title: TI; authors: FA, AU; year: YR, DP, SO; language: LG; isbn: IB; text: AB;
        subjects: MH + SH + KW + DE + ID; journal: JN, SO; volume: VO; issue: IP; pages: PG; doi: DO, DI;
        issn: IS; publisher: PB; publication type: PT; address: IN""",
        "MH",
    ),
    _dialect("Ovid text", _OVID, r"(\w.{0,60}?)\s*$", _LABELS, _LISTS),
    _dialect("Embase text", r"RECORD \d+\s*$", r"([A-Z][A-Zi/ ()-]{1,60}?)\s*$", _LABELS, _LISTS),
    _dialect(
        "Cochrane text",
        r"Record #\d+ of \d+",
        r"([A-Z]{2,3}): ?",
        """id: ID; title: TI; authors: AU; year: YR; language: LA; text: AB; subjects: KY; journal: SO;
        volume: VL; issue: NO; pages: PG; doi: DOI; publisher: PB; publication type: PT""",
    ),
    _dialect("EBSCO text", r"Record: \d+\s*$", r"([A-Z][\w ()/-]{1,40}):\s*", _LABELS, "AUTHORS, SUBJECTS"),
    _dialect("ProQuest text", r"Document \d+ of \d+\s*$", r"([A-Z][\w ()/-]{1,40}): ", _LABELS),
    _dialect(
        "Web of Science text",
        r"PT [A-Z]\s*$",
        r"([A-Z][A-Z0-9])(?: |$)",
        """kind: PT; id: UT; title: TI; authors: AF, AU, CA; editors: BE; year: PY, EA; language: LA;
        series: SE; isbn: BN; text: AB; mesh: MH; subjects: DE + ID; journal: SO; volume: VL; issue: IS;
        pages: BP + EP; doi: DI; issn: SN; publisher: PU; publication type: DT; address: C1""",
        "AU, AF, BE, C1, MH",
        "ER",
    ),
    _dialect(
        "RefWorks text",
        r"RT [A-Z][a-z]",
        r"([A-Z][A-Z0-9])(?: |$)",
        """kind: RT; id: ID, PMID, AN; title: T1; authors: A1; editors: A2; edition: ED; year: YR, FD;
        language: LA; series: T3; isbn: SN; text: AB; subjects: K1; journal: JF, JO; volume: VO; issue: IS;
        pages: SP + OP; doi: DO; issn: SN; publisher: PB; address: AD; notes: NO""",
    ),
    _dialect(
        "EndNote text",
        r"%0 ",
        r"(%\S)(?: |$)",
        """kind: %0; id: %M; title: %T; authors: %A; editors: %E; edition: %7; year: %D; language: %G;
        series: %S; isbn: %@; text: %X; subjects: %K; journal: %J, %B; volume: %V; issue: %N; pages: %P;
        doi: %R; issn: %@; publisher: %I; publication type: %9; address: %+; notes: %Z""",
        "%K, %A",
    ),
)
