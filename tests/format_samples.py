"""Small files of every format, and helpers for reading them."""

import gzip
import io

import docx
import pymarc
import xlsxwriter

from classmark.domain.reading import Entry, ReadOptions, Skipped
from classmark.formats.registry import read


def saved(folder, content, name="file.dat"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def entries(path, **options):
    """What is read, and what is skipped."""
    found = list(read(path, ReadOptions(**options)).entries)
    return [e for e in found if isinstance(e, Entry)], [e for e in found if isinstance(e, Skipped)]


def items(path, **options):
    return [entry.item for entry in entries(path, **options)[0]]


def marc_record(number, title, *lines, leader="00000nam a2200000 i 4500"):
    """Lines are written as `060 00 $aWG 370$bS65h`, with # for a blank indicator."""
    record = pymarc.Record(leader=leader, force_utf8=leader[9] == "a")
    record.add_field(pymarc.Field("001", data=number))
    for line in sorted([f"245 10 $a{title}", *lines], key=lambda line: line[:3]):
        subfields = [pymarc.Subfield(part[0], part[1:]) for part in line[8:].split("$")]
        record.add_field(pymarc.Field(line[:3], pymarc.Indicators(*line[4:6].replace("#", " ")), subfields))
    return record


def marc(*records):
    return b"".join(record.as_marc() for record in records)


def marcxml(*records):
    inner = b"\n".join(pymarc.record_to_xml(record) for record in records)
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">' + inner + b"</collection>"


def mrk(*records):
    return "\n".join(map(str, records)).encode()


def workbook(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def pdf(pages, title="", locked=False):
    """A page for each list of lines. PDFium finds the objects without a table of them."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    kids = []
    for lines in pages:
        sized = [(10, line) for line in lines]
        sized[1:1] = [(18, title)] if title and not kids else []
        text = "".join(f"/F {size} Tf <{line.encode('cp1252').hex()}> Tj 0 -22 Td " for size, line in sized)
        objects.append(f"<</Length {len(text) + 15}>>stream\nBT 50 800 Td {text}ET\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]" * locked
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{lock}>>\n%%EOF\n".encode()


def word(*paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


RECORDS = [
    marc_record("0033", "Ärzte im Dienst :$bein Leitfaden /$cAnna Berg.", "060 00 $aW 21$bB493a 2020"),
    marc_record("9e42", "Heart failure.", "082 04 $a616.1/29", "650 12 $aHeart Failure$xtherapy."),
    marc_record("3", "Atlas of the liver", "084 ## $aYC 6100$2rvk"),
]
BOOK = marc_record(
    "11", "The heart", "020 ## $a9783161484100", "100 1# $aBerg, Anna", "264 #1 $c2020", "650 #2 $aHeart"
)
CSV = """id,title,ddc,subjects,class
0033,Ärzte im Dienst,610,"Physicians | Ethics, Medical",W 21
9e42,Heart,,,
"""
PUBTATOR = (
    "7|t|TNF-α and IL-6\n7|a|Ca(2+) binds 5-HT2A.\n7\t0\t5\tTNF-α\tT116,T129\tC1\n7\t10\t14\tIL-6\t-\t-\n"
    "7\t15\t21\tCa(2+)\tT196\tC2\n7\t28\t34\t5-HT2A\tT192\t-\n\n"
)
RIS = "TY  - JOUR\nAN  - 11\nTI  - Heart failure\nAB  - Dyspnoea is common.\nKW  - heart\nER  - \n\n"
MEDLINE = (
    "PMID- 11\nDP  - 2020 Jan\nTI  - Heart failure in\n      the old.\nAB  - Dyspnoea is common.\n"
    "FAU - Berg, Anna\nMH  - Aged\nMH  - Heart Failure/*therapy\n\nPMID- 12\nTI  - Gout.\n"
)
PUBMED_XML = """<?xml version="1.0"?><PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>11</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>Heart failure in <i>the old</i>.</ArticleTitle>
<Abstract><AbstractText>Dyspnoea is common.</AbstractText></Abstract>
<AuthorList><Author><LastName>Berg</LastName><ForeName>Anna</ForeName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Aged</DescriptorName></MeshHeading><MeshHeading>
<DescriptorName>Heart Failure</DescriptorName><QualifierName MajorTopicYN="Y">therapy</QualifierName>
</MeshHeading></MeshHeadingList></MedlineCitation></PubmedArticle></PubmedArticleSet>"""
PICA = (
    "003@ $0123456789\n011@ $a2020\n021A $aDie @Herzinsuffizienz$dfür 5 $$\n028A $dAnna$aBerg\n"
    "044C $aHeart Failure$xtherapy\n045C $aWG 370\n045Q/01 $9106420143$844.85\n045R $aYB 9500\n\n"
)
OBO = r"""format-version: 1.2

[Term]
id: X:1
name: cytokine

[Term]
id: X:2
name: TNF-α
def: "A \"necrosis\" factor." [PMID:1]
synonym: "cachectin" EXACT []
synonym: "signal" BROAD []
is_a: X:1 ! cytokine

[Term]
id: X:3
name: lymphotoxin
is_obsolete: true
replaced_by: X:2

[Typedef]
id: part_of
"""
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:a a skos:Concept; skos:notation "A"; skos:prefLabel "Zytokin"@de, "cytokine"@en; skos:narrower :b .
:b a skos:Concept; skos:prefLabel "TNF-α"@en; skos:altLabel "cachectin"@en, "Kachektin"@de .
"""
TBX = """<martif><text><body><termEntry id="e1"><descrip type="subjectField">protein</descrip>
<langSet xml:lang="de"><tig><term>Kachektin</term></tig></langSet>
<langSet xml:lang="en"><tig><term>cachectin</term></tig><tig><term>TNF-α</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig></langSet>
</termEntry></body></text></martif>"""
MRCONSO = "".join(
    f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||{source}|PT|1|{text}|0|{suppress}||\n"
    for cui, language, status, source, text, suppress in [
        ("C0000001", "ENG", "S", "NCI", "cachectin", "N"),
        ("C0000001", "ENG", "P", "MSH", "TNF-α", "N"),
        ("C0000001", "GER", "P", "MSHGER", "Kachektin", "N"),
        ("C0000001", "ENG", "S", "MSH", "TNF (obsolete)", "O"),
        ("C0000003", "ENG", "P", "MSH", "gout", "N"),
    ]
)
MRSTY = "C0000001|T116|A1|Protein|AT1||\nC0000002|T001|A1|Organism|AT2||\nC0000003|T047|B2|Disease|AT3||\n"

# One article, as each database and reference manager writes it.
CITATIONS = {
    "wos.txt": "FN Clarivate\nVR 1.0\nPT J\nAU Berg, A\n   Lau, Y\nTI Gout in\n   the old\nSO J Gout\n"
    "DE gout; old\n   age\nAB Joints hurt.\nPY 2020\nDI 10.1/x\nUT 11\nER\n\nEF\n",
    "ovid.txt": "<1. >\nVN  - Ovid Technologies\nUI  - 11\nTI  - Gout in the old\nAU  - Berg, A\n"
    "AU  - Lau, Y\nJN  - J Gout\nMH  - old age\nMH  - *gout\nAB  - Joints\n      hurt.\nYR  - 2020\n"
    "DO  - https://dx.doi.org/10.1/x\n",
    "ovid-labels.txt": "Database: Embase\n\n<1>\nAccession Number\n  11\nTitle\n  Gout in the old\nAuthors\n"
    "  Berg, A\n  Lau, Y\nSource\n  J Gout\nSubject Headings\n  gout\n  old age\nAbstract\n  Joints hurt.\n"
    "Year of Publication\n  2020\nDOI\n  10.1/x\n",
    "embase.txt": "RECORD 1\nTITLE\n  Gout in the old\nAUTHOR NAMES\n  Berg, A; Lau, Y\nSOURCE TITLE\n"
    "  J Gout\nPUBLICATION YEAR\n  2020\nABSTRACT\n  Joints hurt.\nAUTHOR KEYWORDS\n  gout, old age\n"
    "PUI\n  11\nDOI\n  10.1/x\n",
    "cochrane.txt": "Record #1 of 1\nID: 11\nAU: Berg, A\nAU: Lau, Y\nTI: Gout in the old\nSO: J Gout\n"
    "YR: 2020\nKY: gout; old age\nDOI: 10.1/x\nAB: Joints hurt.\n",
    "ebsco.txt": "Record: 1\nTitle:\n\tGout in the old\nAuthors:\n\tBerg, A\n\tLau, Y\nSource:\n\tJ Gout\n"
    "Publication Date:\n\t20200131\nSubjects:\n\tgout\n\told age\nAbstract:\n\tJoints hurt.\n"
    "DOI:\n\t10.1/x\nAccession Number:\n\t11\n",
    "proquest.txt": "Document 1 of 1\n\nTitle: Gout in the old\n\nAuthor: Berg, A; Lau, Y\n\n"
    "Abstract: Joints hurt.\n\nSubject: gout; old age\n\nPublication title: J Gout\n\n"
    "Publication year: 2020\n\nDOI: 10.1/x\n\nProQuest document ID: 11\n\n__________\n",
    "refworks.txt": "RT Journal Article\nID 11\nA1 Berg, A\nA1 Lau, Y\nT1 Gout in the old\nJF J Gout\n"
    "YR 2020\nK1 gout\nK1 old age\nAB Joints hurt.\nDO 10.1/x\n",
    "a.enw": "%0 Journal Article\n%A Berg, A\n%A Lau, Y\n%T Gout in the old\n%J J Gout\n%D 2020\n%M 11\n"
    "%K gout\nold age\n%X Joints hurt.\n%R 10.1/x\n",
    "a.bib": "% Exported\n@string{j = {J Gout}}\n@Article{berg,\n author = {Berg, A and Lau, Y},\n"
    ' title = "{G}out in the \\emph{old}", journal = j, year = 2020, pmid = {11},\n'
    " keywords = {gout, old age}, abstract = {Joints hurt.}, doi = {10.1/x}}\n",
    "endnote.xml": '<xml><records><record><rec-number>5</rec-number><ref-type name="Journal Article">17'
    "</ref-type><contributors><authors><author><style>Berg, A</style></author><author>Lau, Y</author>"
    "</authors></contributors><titles><title>Gout in the old</title><secondary-title>J Gout"
    "</secondary-title></titles><keywords><keyword>gout</keyword><keyword>old age</keyword></keywords>"
    "<dates><year>2020</year></dates><accession-num>11</accession-num><abstract>Joints hurt.</abstract>"
    "<electronic-resource-num>10.1/x</electronic-resource-num></record></records></xml>",
}
# One book, as each catalogue and publisher writes it.
BOOKS = {
    "mods.xml": '<m:mods xmlns:m="http://www.loc.gov/mods/v3"><m:titleInfo><m:nonSort>The </m:nonSort>'
    '<m:title>heart</m:title></m:titleInfo><m:name><m:namePart type="given">Anna</m:namePart>'
    '<m:namePart type="family">Berg</m:namePart><m:namePart type="date">1950-</m:namePart></m:name>'
    "<m:originInfo><m:dateIssued>2020</m:dateIssued></m:originInfo><m:subject><m:topic>Heart</m:topic>"
    '</m:subject><m:identifier type="isbn">9783161484100</m:identifier><m:relatedItem><m:titleInfo>'
    "<m:title>Other</m:title></m:titleInfo></m:relatedItem><m:recordInfo><m:recordIdentifier>11"
    "</m:recordIdentifier></m:recordInfo></m:mods>",
    "dc.xml": "<records><oai_dc:dc><dc:identifier>11</dc:identifier><dc:title>The heart</dc:title>"
    "<dc:creator>Berg, Anna</dc:creator><dc:date>2020-01-31</dc:date><dc:subject>Heart</dc:subject>"
    "<dc:identifier>URN:ISBN:9783161484100</dc:identifier></oai_dc:dc></records>",
    "onix3.xml": "<ONIXMessage><Header/><Product><RecordReference>11</RecordReference><ProductIdentifier>"
    "<IDValue>9783161484100</IDValue></ProductIdentifier><DescriptiveDetail><Collection><TitleDetail>"
    "<TitleElement><TitleText>Organs</TitleText></TitleElement></TitleDetail></Collection><TitleDetail>"
    "<TitleElement><TitlePrefix>The</TitlePrefix><TitleWithoutPrefix>heart</TitleWithoutPrefix>"
    "</TitleElement></TitleDetail><Contributor><NamesBeforeKey>Anna</NamesBeforeKey><KeyNames>Berg"
    "</KeyNames></Contributor><Subject><SubjectHeadingText>Heart</SubjectHeadingText></Subject>"
    "</DescriptiveDetail><PublishingDetail><PublishingDate><Date>20200131</Date></PublishingDate>"
    "</PublishingDetail></Product></ONIXMessage>",
    "onix2.xml": "<ONIXmessage><product><a001>11</a001><b004>9783161484100</b004><title><b203>The heart"
    "</b203></title><contributor><b037>Berg, Anna</b037></contributor><subject><b070>Heart</b070>"
    "</subject><b003>2020</b003></product></ONIXmessage>",
    "marc.json": f"[{BOOK.as_json(indent=1)}]",
    "yaz.txt": "00000nam a2200000 i 4500\n001 11\n020    $a 9783161484100\n100 1  $a Berg, Anna\n"
    "245 14 $a The\n    heart\n264  1 $c 2020\n650  2 $a Heart\n",
    "opac.txt": "LEADER 00000nam a2200000 i 4500\n001\t11\n020\t##\t|a9783161484100\n100\t1#\t|aBerg, Anna\n"
    "245\t14\t|aThe heart\n264\t#1\t|c2020\n650\t#2\t|aHeart\n",
    "ppxml.xml": '<ppxml:record><ppxml:global><ppxml:tag id="003@"><ppxml:subf id="0">11</ppxml:subf>'
    + "".join(
        f'</ppxml:tag><ppxml:tag id="{field[:4]}"><ppxml:subf id="{field[4]}">{field[5:]}</ppxml:subf>'
        for field in ("004A09783161484100", "011@a2020", "021AaThe @heart", "028AaBerg, Anna", "044CaHeart")
    )
    + "</ppxml:tag></ppxml:global></ppxml:record>",
    "dspace.csv": "id,collection,dc.contributor.author,dc.date.issued,dc.identifier.isbn,dc.subject.mesh[en],"
    "dc.title.alternative,dc.title[de],dc.title[en]\n"
    '11,1/2,"Berg, Anna",2020-01,9783161484100,Heart,Cor,,The heart\n',
    "sierra.txt": "~RECORD #(BIBLIO)~^~245~^~AUTHOR~^~PUB DATE~^~ISN~^~SUBJECT~\n"
    "~11~^~The heart~^~Berg, Anna~^~2020~^~9783161484100~^~Heart~\n",
}
BIOC = (
    '<collection><document><id>7</id><passage><infon key="type">title</infon><offset>0</offset>'
    "<text>TNF-α</text></passage><passage><offset>7</offset><text>β and IL-6</text><annotation>"
    '<infon key="type">Gene</infon><infon key="identifier">3569</infon><location offset="14" length="4"/>'
    "<text>IL-6</text></annotation></passage></document></collection>"
)

SAMPLES = {
    **{name: text.encode() for name, text in {**CITATIONS, **BOOKS, "bioc.xml": BIOC}.items()},
    "a.csv": CSV.encode(),
    "a.csv.gz": gzip.compress(CSV.encode(), mtime=0),
    "a.xlsx": workbook([["id", "title"], ["0033", "Ärzte"]]),
    "a.pdf": pdf([["Urate crystals inflame the joints of many old patients."]]),
    "a.docx": word("Gout", "Urate crystals inflame the joints."),
    "a.mrc": marc(*RECORDS),
    "a.xml": marcxml(*RECORDS),
    "a.mrk": mrk(*RECORDS),
    "a.pubtator": PUBTATOR.encode(),
    "a.ris": RIS.encode(),
    "a.nbib": MEDLINE.encode(),
    "pubmed.xml": PUBMED_XML.encode(),
    "a.pica": PICA.encode(),
    "a.obo": OBO.encode(),
    "a.ttl": TURTLE.encode(),
    "a.tbx": TBX.encode(),
    "MRCONSO.RRF": MRCONSO.encode(),
    "vocabulary.tsv": b"<http://example.org/a>\tcytokine\n<http://example.org/b>\tgout\n",
    "corpus.tsv": b"Gout in the old\t<http://example.org/a> <http://example.org/b>\n",
    "a.txt": b"Gout in the old\nUrate crystals inflame the joints of many old patients, and we count them.\n",
}


def mutated(content, chance):
    """The content with a few cuts, copies, changed bytes or marks of some format."""
    marks = [
        *(bytes([byte]) for byte in b'\0\t\n\r\x1b\x1d\x1e\x1f"$&,-<>\\{|\xc3\xff'),
        b"9" * 12,
        b"&#xD800;",
    ]
    data = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at, size = chance.randrange(len(data) + 1), chance.choice([1, 1, 2, 10, 80, len(data)])
        match chance.randrange(4):
            case 0:
                del data[at : at + size]
            case 1:
                data[chance.randrange(len(data) + 1) : 0] = data[at : at + size]
            case 2:
                data[at : at + 1] = chance.randbytes(1)
            case _:
                data[at : at + chance.randint(0, 1)] = chance.choice(marks)
    return bytes(data)
