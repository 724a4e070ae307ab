"""Whole entries through TBX, SKOS and tables."""

from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rdflib import Graph, Literal, URIRef
from rdflib.namespace import SKOS

from classmark.domain.cases import Origin
from classmark.domain.designations import designations_of, with_designations
from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.domain.terms import Designation, Details, Field, Link, Passage, Term, Usage
from classmark.formats.csv_file import write_csv
from classmark.formats.skos_writing import write_skos
from classmark.formats.source import tidy
from classmark.formats.tbx_writing import write_tbx
from classmark.formats.term_table import as_table
from classmark.formats.termbase import TermRecord
from classmark.formats.xlsx import write_xlsx
from format_samples import entries, items, saved

SCHEME = Scheme("types", [SchemeClass("T0", "Top"), SchemeClass("T1", "One", "T0")])
TEXTS = st.text(st.sampled_from("aα-(2+)_<&\"' \\|;:="), max_size=6).map(lambda text: tidy(f"x{text}"))
MAYBE = st.just("") | TEXTS
LANGUAGES = st.sampled_from(["en", "de", "pt-BR"])


def few(strategy):
    return st.lists(strategy, max_size=2, unique_by=lambda part: getattr(part, "text", part)).map(tuple)


DESIGNATIONS = st.builds(
    Designation,
    *(TEXTS, LANGUAGES, st.sampled_from(Usage), st.sampled_from(["", "acronym"])),
    *(st.sampled_from(["", "noun"]), few(st.builds(Passage, TEXTS, MAYBE))),
    few(st.builds(Field, TEXTS, TEXTS)),
)
LINKS = [Link("MeSH", "D009203", "Myocardial Infarction"), Link("house", "C 1", "Heart (all)")]
DETAILS = st.builds(
    Details,
    st.lists(DESIGNATIONS, min_size=1, max_size=4).map(tuple),
    few(st.builds(Passage, TEXTS, MAYBE, LANGUAGES | st.just(""))),
    *(few(st.sampled_from(["other", "gone 1"])), few(st.sampled_from(["other", "gone 2"]))),
    *(few(st.sampled_from(LINKS)), few(st.builds(Field, TEXTS, TEXTS))),
    *(st.just("anna"), st.just("2027-01-02")),
)


def write(path, records, base=""):
    if path.suffix == ".tbx":
        write_tbx(path, records)
    elif path.suffix in (".ttl", ".rdf"):
        write_skos(path, records, SCHEME, base)
    else:
        (write_xlsx if path.suffix == ".xlsx" else write_csv)(path, *as_table(records, SCHEME.label))
    return path


def said(term):
    """All that an entry says, in no particular order."""

    def unordered(parts):
        return sorted(map(repr, parts))

    details = term.details
    designations = [
        replace(d, contexts=unordered(d.contexts), fields=unordered(d.fields)) for d in designations_of(term)
    ]
    parts = (
        designations,
        details.definitions,
        details.broader,
        details.related,
        details.links,
        details.fields,
    )
    return term.source_id, term.preferred, term.note, details.curator, details.date, *map(unordered, parts)


@pytest.mark.parametrize("name", ["a.tbx", "a.ttl", "a.rdf", "a.xlsx", "a.csv"])
@settings(max_examples=25, phases=[Phase.generate])
@given(
    details=DETAILS, concept=TEXTS, note=MAYBE, origin=st.sampled_from([Origin.REVIEWED, Origin.UNREVIEWED])
)
def test_an_entry_comes_back_whole(tmp_path_factory, name, details, concept, note, origin):
    term = with_designations(Term("", (), concept, note, "en", details=details), details.designations)
    records = [TermRecord(term, concept, ("T1", "T2"), origin), TermRecord(Term("other"), "other")]
    found, _ = entries(write(tmp_path_factory.getbasetemp() / name, records))
    (entry,) = (entry for entry in found if entry.item.source_id == concept)
    assert said(entry.item) == said(term)
    assert (len(found), entry.classes, entry.unreviewed) == (2, ("T1", "T2"), origin is Origin.UNREVIEWED)


def test_a_cell_that_was_changed_counts_over_the_whole_entry(tmp_path):
    german = Designation("Herzinfarkt", "de", Usage.PREFERRED, "fullForm", "noun", (Passage("Ein Satz."),))
    term = with_designations(Term(""), [Designation("heart attack", "en", Usage.PREFERRED), german])
    path = write(tmp_path / "a.csv", [TermRecord(term, "C1")])
    path.write_text(path.read_text("utf-8").replace("C1,heart attack,", "C1,infarct,heart attack"), "utf-8")
    (back,) = items(path)
    assert (back.forms, back.details.designations.count(german)) == (("infarct", "heart attack"), 1)


def test_headers_name_languages_and_parts_of_an_entry(tmp_path):
    header = "Term,German,term_fr,Definition (de),Do not use,Part of speech,MeSH ID,Term no,Owner\n"
    row = "gout,Gicht; Podagra,goutte,Eine Krankheit.,the rich man's ill,noun,D006073,7,Ann\n"
    (term,) = items(saved(tmp_path, header + row, "a.csv"))
    assert {(d.text, d.language, d.status) for d in term.details.designations} == {
        *(("gout", "", "preferred"), ("the rich man's ill", "", "deprecated"), ("goutte", "fr", "preferred")),
        *(("Gicht", "de", "preferred"), ("Podagra", "de", "admitted")),
    }
    assert term.details.definitions == (Passage("Eine Krankheit.", "", "de"),)
    assert (term.details.links, term.details.fields[-1]) == (
        (Link("MeSH", "D006073"),),
        Field("Owner", "Ann"),
    )


def test_skos_has_top_concepts_under_the_chosen_base(tmp_path):
    narrower = Term("gout", details=Details(broader=("C1",)))
    records = [TermRecord(Term("arthritis"), "C1", ("T1",)), TermRecord(narrower, "C2", ("T1",))]
    graph = Graph().parse(write(tmp_path / "a.ttl", records, "https://example.org/terms"))
    base = "https://example.org/terms/"
    assert list(graph.objects(URIRef(base), SKOS.hasTopConcept)) == [URIRef(base + "C1")]
    assert graph.value(URIRef(base + "C2"), SKOS.broader) == URIRef(base + "C1")
    assert graph.value(URIRef(base + "C2"), SKOS.prefLabel) == Literal("gout", "en")
    with pytest.raises(ClassmarkError, match="no base URI"):
        write(tmp_path / "a.ttl", records, "my terms")


def test_statements_that_mean_nothing_here_go_out_as_they_came(tmp_path):
    text = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
    :a a skos:Concept, :Kind; skos:notation "A"; skos:prefLabel "gout"@en; skos:closeMatch :b;
       skos:scopeNote "Nur Gelenke."@de; :seen "2020-01-02"^^<http://www.w3.org/2001/XMLSchema#date>;
       :reviewed [ :by "Ann" ] ."""
    (term,) = items(saved(tmp_path, text))
    before, after = (
        Graph().parse(data=text),
        Graph().parse(write(tmp_path / "b.ttl", [TermRecord(term, "A")])),
    )
    assert [p for _, p, _ in before - after] and {p[19:] for _, p, _ in before - after} == {"reviewed", "by"}
    review = after.value(URIRef("http://example.org/a"), URIRef("http://example.org/reviewed"))
    assert list(after.objects(review)) == [Literal("Ann")]


def test_multiterm_gives_the_whole_entry(tmp_path):
    text = """<mtf><conceptGrp><concept>7</concept><system type="entryClass">Default</system>
    <transacGrp><transac type="origination">ann</transac><date>2020-01-02T10:00:00</date></transacGrp>
    <descripGrp><descrip type="Subject">anatomy</descrip></descripGrp>
    <languageGrp><language lang="EN-GB" type="English"/>
    <descripGrp><descrip type="Definition">A flap.</descrip>
      <descripGrp><descrip type="Source">Gray</descrip></descripGrp></descripGrp>
    <termGrp><term>heart flap</term>
    <descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp>
    <termGrp><term>heart valve</term></termGrp></languageGrp></conceptGrp></mtf>"""
    ((entry,), _) = entries(saved(tmp_path, text))
    term = entry.item
    assert (term.source_id, term.forms, entry.classes) == ("7", ("heart valve", "heart flap"), ("anatomy",))
    assert term.details.definitions == (Passage("A flap.", "Gray", "en-GB"),)
    assert (term.details.curator, term.details.designations[0].status) == ("ann", Usage.DEPRECATED)
