"""Records in XML, by one table of paths: PubMed, MODS, ONIX, EndNote and Dublin Core."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.domain.reading import Entry, Reading, ReadOptions
from classmark.formats import xml_records
from classmark.formats.citations import Layout, document_of
from classmark.formats.columns import NOTATIONS
from classmark.formats.records import each
from classmark.formats.source import Source, tidy
from classmark.formats.values import heading, listed
from classmark.formats.xml_records import text_of


@dataclass(frozen=True, slots=True)
class _Schema:
    name: str
    # Patterns: an element by which the file is known, a record's element, and what a record holds.
    mark: str
    record: str
    content: str
    # ElementTree's paths, in lower case. `path{a b}` joins two children; `{a|b}` does so with a comma.
    layout: Layout


_DC = Layout(
    """id: header/identifier, .//identifier[@qualifier='uri'], .//identifier; title: .//title;
    authors: .//creator, .//contributor; year: .//issued, .//date[@qualifier='issued'], .//date;
    language: .//language; isbn: .//identifier[@type='isbn']; text: .//abstract, .//description;
    subjects: .//subject; publisher: .//publisher; doi: .//identifier"""
)
_SCHEMAS = (
    _Schema(
        *("PubMed XML", "PubmedArticleSet|Pubmed(?:Book)?Article", "Pubmed(?:Book)?Article", "PMID"),
        Layout(
            """id: */pmid; title: */article/articletitle, .//articletitle, .//booktitle, .//vernaculartitle;
            authors: .//authorlist/author{lastname|forename|collectivename}; year: .//pubdate/*;
            language: .//language; series: .//collectiontitle; isbn: .//isbn; subjects: .//keyword;
            text: .//abstract/abstracttext, .//abstracttext; journal: .//journal/title; volume: .//volume;
            issue: .//issue; pages: .//medlinepgn; doi: */articleidlist/articleid, .//elocationid;
            issn: .//issn; publisher: .//publishername; publication type: .//publicationtype;
            address: .//affiliation"""
        ),
    ),
    _Schema(
        *("MODS", "mods|modsCollection", "mods", "titleInfo"),
        Layout(
            """id: recordinfo/recordidentifier, identifier[@type='local'], identifier[@type='uri'];
            title: titleinfo{nonsort title partnumber partname}; subtitle: titleinfo/subtitle;
            authors: name{namepart|}; edition: origininfo/edition; language: language/languageterm;
            year: origininfo/dateissued + origininfo/copyrightdate + .//part/date;
            series: relateditem[@type='series']/titleinfo/title; isbn: identifier[@type='isbn'];
            text: abstract + tableofcontents; mesh: subject[@authority='mesh']{topic/geographic};
            subjects: subject{topic--geographic--temporal}; nlm: classification[@authority='nlm'];
            ddc: classification[@authority='ddc']; lcc: classification[@authority='lcc'];
            rvk: classification[@authority='rvk']; bk: classification[@authority='bkl'];
            shelf: location//shelflocator; doi: identifier[@type='doi']; publisher: origininfo/publisher;
            journal: relateditem[@type='host']/titleinfo/title"""
        ),
    ),
    _Schema(
        *("ONIX", "ONIX[Mm]essage", "[Pp]roduct", "<"),
        Layout(
            """id: recordreference, productidentifier/idvalue; isbn: productidentifier/idvalue, isbn;
            title: descriptivedetail/titledetail/titleelement/titletext, title/titletext, distinctivetitle,
            descriptivedetail/titledetail/titleelement{titleprefix titlewithoutprefix},
            title{titleprefix titlewithoutprefix}; subtitle: */titledetail/*/subtitle, title/subtitle;
            authors: .//contributor/personnameinverted, .//contributor{keynames|namesbeforekey},
            .//contributor/personname, .//contributor/corporatename; year: .//publishingdate/date,
            publicationdate; edition: .//editionstatement, .//editionnumber; language: .//languagecode;
            series: .//collection//titletext, series//titletext, .//titleofseries;
            text: .//textcontent[texttype='03']/text, .//textcontent[texttype='02']/text,
            othertext[texttypecode='01']/text; subjects: .//subjectheadingtext; publisher: .//publishername;
            mesh: .//*[subjectschemeidentifier='06']/subjectheadingtext;
            ddc: .//*[subjectschemeidentifier='01']/subjectcode;
            lcc: .//*[subjectschemeidentifier='03']/subjectcode;
            nlm: .//*[subjectschemeidentifier='05']/subjectcode"""
        ),
    ),
    _Schema(
        *("EndNote XML", "source-app|ref-type|rec-number", "record", "<"),
        Layout(
            """kind: ref-type; id: accession-num; key: rec-number; title: titles/title; edition: edition;
            authors: contributors/authors/author; editors: contributors/secondary-authors/author;
            year: dates/year; language: language; isbn: isbn; text: abstract; subjects: keywords/keyword;
            journal: periodical/full-title, titles/secondary-title; volume: volume; issue: number;
            pages: pages; doi: electronic-resource-num; publisher: publisher; address: auth-address;
            notes: notes; shelf: call-num"""
        ),
    ),
    _Schema("Dublin Core", "dublin_core", "dublin_core", "title", _DC),
    _Schema("Dublin Core", "OAI-PMH|recordData", "record", "title", _DC),
    _Schema("Dublin Core", "dc|qualifieddc", "dc|qualifieddc", "title", _DC),
    _Schema("Dublin Core", "dc(?:terms)?:title", "record|metadata|item|Description", "title", _DC),
)
_ONIX_SHORT = """a001 recordreference b003 publicationdate b004 isbn b018 titleofseries b028 distinctivetitle
    b029 subtitle b030 titleprefix b031 titlewithoutprefix b036 personname b037 personnameinverted
    b039 namesbeforekey b040 keynames b047 corporatename b057 editionnumber b058 editionstatement
    b067 subjectschemeidentifier b069 subjectcode b070 subjectheadingtext b081 publishername b203 titletext
    b244 idvalue b252 languagecode b306 date d102 texttypecode d104 text x426 texttype"""
_LONG_NAMES = dict(re.findall(r"(\w\d+) (\w+)", _ONIX_SHORT))
_MARKUP = re.compile(r"</?(?:p|br|li|ul|div)\b[^<>]*>|(</?(?:i|b|em|strong|span|sub|sup)\b[^<>]*>)")


def schema_of(source: Source) -> _Schema | None:
    return next((schema for schema in _SCHEMAS if xml_records.has_element(source, schema.mark)), None)


def _find(record: Element, place: str) -> Iterator[str]:
    path, _, parts = place.removesuffix("}").partition("{")
    for element in record.iterfind(path):
        if parts:
            names, joint = re.findall(r"\w+", parts), re.findall(r"\W+", parts)[0].replace("|", ", ")
            children = [part for name in names for part in element.iterfind(name)]
            # MODS has a person's dates among the parts of the name, and the given name in either place.
            children.sort(key=lambda part: part.get("type") == "given")
            yield joint.join(filter(None, (text_of(p) for p in children if p.get("type") != "date")))
        elif element.tag == "ref-type":
            yield element.get("name", "")
        elif text := text_of(element):
            # Publishers put HTML into their descriptions.
            if _MARKUP.search(text):
                text = tidy(html.unescape(_MARKUP.sub(lambda found: "" if found[1] else " ", text)))
            yield f"{label}: {text}" if (label := element.get("Label")) else text


def _pubmed_heading(element: Element) -> Heading:
    text = "/".join("*" * (part.get("MajorTopicYN") == "Y") + text_of(part) for part in element)
    return heading(text, next((part.get("UI", "") for part in element), ""))


def _entry(position: int, fragment: str, schema: _Schema, class_role: str) -> Entry:
    record = xml_records.parse(fragment)
    for element in record.iter():
        # DSpace names the element in an attribute.
        name = element.get("element") or element.tag.rpartition(":")[2].lower()
        element.tag = _LONG_NAMES.get(name, name)
    values = schema.layout.values(lambda place: _find(record, place))
    values["subjects"] = [word for value in values["subjects"] for word in listed(value)]
    if schema.layout is _DC:
        values["isbn"] += [text for text in _find(record, ".//identifier") if "isbn" in text.lower()]
    classes = tuple(values.pop(class_role, ()))
    headings = [_pubmed_heading(element) for element in record.iter("meshheading")]
    return Entry(position, document_of(values, headings), classes)


def read(source: Source, options: ReadOptions) -> Reading:
    schema = schema_of(source)
    assert schema is not None
    choices = tuple(role for role in ("shelf", *NOTATIONS, "subjects") if role in schema.layout.roles)
    role = options.class_field.strip().casefold()
    if role and role not in choices:
        raise ClassmarkError(f"{schema.name} has no class field “{role}”; choose {', '.join(choices)}.")
    if not role and (options.notation or "nlm") in choices:
        role = options.notation or "nlm"
    fragments = xml_records.fragments(source, schema.record, schema.content)
    entries = each(fragments, lambda position, fragment: _entry(position, fragment, schema, role))
    return Reading(schema.name, entries, class_field=role, class_fields=choices)
