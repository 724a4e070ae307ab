"""The termbase through imports, exports, merges and the expert's sheet."""

import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision
from classmark.domain.designations import context_of, definition_of, with_definition
from classmark.domain.errors import ClassmarkError
from classmark.domain.terms import Link, Passage, Usage
from classmark.formats.registry import read_table
from classmark.terms.designations import whole
from classmark.workflows import exporting
from classmark.workflows.exporting.job import ExportOptions
from classmark.workflows.importing import import_files
from classmark.workflows.library import merging
from classmark.workflows.terms import editing, expert_sheet
from classmark.workflows.terms.entries import Order, Status, list_entries, load_entries
from classmark.workflows.terms.extraction import extract_terms
from classmark.workflows.workspace import history
from classmark.workflows.workspace.schemes import load_scheme

FAULTS = Path(__file__).with_name("termbase_faults")
ABSTRACTS = [
    {
        "id": "a",
        "title": "A trial",
        "abstract": "The treatment of heart failure is a challenge. Heart failure (HF) is a syndrome in which"
        " the heart pumps too little. Enalapril was given in heart failures of all grades.",
    },
    {"id": "b", "title": "Another", "abstract": "Cardiac failure was rare. HF and heart failure were mild."},
]


def load(library, *paths, scheme="terms"):
    return import_files(library.workspace, [FAULTS / path for path in paths], scheme)[-1]


def terms(library):
    return {term.preferred: term for term in items.terms(library.workspace.base).values()}


def exported(library, name, scheme="terms", **options):
    path = library.path.with_name(name)
    exporting.export(library.workspace, scheme, path, ExportOptions(**options))
    return path


def rows_of(path):
    table = read_table(path)
    return [dict(zip(table.headers, cells, strict=True)) for _, cells in table.rows]


def found_in(library, abstracts=ABSTRACTS):
    library.load(abstracts, "abstracts.csv")
    extract_terms(library.workspace, "umls", 1)


def accept(library, name, class_id, scheme="umls"):
    decision = Decision(terms(library)[name].id, Action.ACCEPT, (class_id,))
    editing.accept_whole_term(library.workspace, scheme, decision)


def define(library, name, text, scheme="terms"):
    term = terms(library)[name]
    editing.edit_term(library.workspace, scheme, term, with_definition(whole(term), Passage(text)))


@pytest.mark.parametrize("suffix", [".tbx", ".ttl", ".xlsx"])
def test_a_bilingual_entry_is_the_same_after_an_export(library, open_library, suffix):
    load(library, "bilingual.tbx")
    load(other := open_library("other"), exported(library, f"out{suffix}"))
    details = terms(other)["myocardial infarction"].details
    assert {(d.text, d.language, d.status, d.type, d.part_of_speech) for d in details.designations} == {
        ("coronary", "en", Usage.DEPRECATED, "", ""),
        ("myocardial infarction", "en", Usage.PREFERRED, "", "noun"),
        ("MI", "en", Usage.UNSTATED, "acronym", ""),
        ("Herzinfarkt", "de", Usage.UNSTATED, "", ""),
    }
    assert details.definitions == (Passage("Necrosis of the myocardium.", "MeSH 2024"),)
    assert details.links == (Link("MeSH", "D009203"),)
    assert context_of(terms(other)["myocardial infarction"]).text == "He had a myocardial infarction."


def tbx_facts(path):
    """Each term with its status, and each definition and context, read without Classmark."""
    facts, words = Counter(), {"notrecommended": "deprecated", "obsolete": "superseded"}
    entries = (e for e in ElementTree.parse(path).iter() if e.tag.endswith(("termEntry", "conceptEntry")))
    for entry in entries:
        for part in entry.iter():
            kind = part.get("type", "").lower().replace("example sentence", "context")
            if kind in ("definition", "context", "source"):
                facts[entry.get("id"), kind, " ".join(part.text.split())] += 1
        for language in entry:
            for section in (
                language.iterfind("{*}tig") if language.tag == "langSet" else language.iterfind("{*}termSec")
            ):
                status = section.findtext("{*}termNote[@type='administrativeStatus']", "").lower()
                status = words.get(status, status.removesuffix("term-admn-sts"))
                facts[
                    entry.get("id"), *language.attrib.values(), " ".join(section[0].text.split()), status
                ] += 1
    return facts


@pytest.mark.parametrize(
    "name", ["terminology/Example_Astronomy_DCA_VALID.tbx", "vendors/openSUSE-all_usage_status.xml"]
)
def test_real_termbases_keep_all_and_the_export_is_valid(library, shared_data, name):
    etree = pytest.importorskip("lxml.etree")
    load(library, source := shared_data / "formats" / name)
    path = exported(library, "out.tbx")
    assert not tbx_facts(source) - tbx_facts(path)
    schema = etree.RelaxNG(
        file=str(shared_data / "formats/terminology/TBXcoreStructV03_TBX-Basic_integrated.rng")
    )
    schema.assertValid(etree.parse(str(path)))
    kept = (
        ("Tommy Tomolonis", "Open_Cluster.JPG")
        if "Astronomy" in name
        else ("Entry status: Final", "masculine")
    )
    assert all(text in path.read_text("utf-8") for text in kept)


def test_the_users_own_columns_go_out_again(library, open_library):
    load(library, "seeds30.xlsx")
    row = next(
        row for row in rows_of(exported(library, "out.xlsx")) if row["preferred term"] == "hypertension"
    )
    wanted = {
        "definition source": "MeSH 2024",
        "Status": "approved",
        "term (de)": "Hypertonie",
        "links": "MeSH: D006973",
    }
    assert wanted.items() <= row.items()
    load(other := open_library("other"), "terms.csv")
    rows = {row["id"]: row for row in rows_of(exported(other, "other.csv"))}
    assert [rows[concept]["status"] for concept in ("T1", "T2", "T3")] == ["approved", "draft", "new"]
    assert (rows["T1"]["definition source"], rows["T2"]["source (own)"]) == ("Dorland", "BNF")


def test_a_later_list_corrects_an_entry_and_a_clash_is_reported(library):
    report = load(library, "terms.csv", "terms2.csv")
    now = terms(library)
    assert (report.updated, report.new) == (1, 1)
    assert set(now["acute myocardial infarction"].variants) == {"myocardial infarction", "heart attack", "MI"}
    assert definition_of(now["acute myocardial infarction"]).text == "Corrected definition"
    assert now["aspirin"].variants == ("ASA",) and "warfarin" in now
    change, clash = (remark.reason for remark in report.remarks)
    assert "“Death of muscle” is now “Corrected definition”" in change and "belongs to “aspirin”" in clash
    # Neither file is news a second time.
    assert [load(library, name).known for name in ("terms.csv", "terms2.csv")] == [3, 2]
    assert terms(library) == now


def test_a_list_that_comes_late_joins_what_was_found(library):
    found_in(library)
    load(library, "late-list.csv", scheme="umls")
    entries = load_entries(library.workspace.base, "umls").values()
    (entry,) = (e for e in entries if e.term.preferred.lower() == "heart failure")
    assert (entry.term.source_id, definition_of(entry.term).text) == ("C0018801", "Pump failure")
    assert [use.waiting for use in entry.uses].count(False) == 4


def test_mesh_joins_what_was_found_and_what_was_listed(library, with_mesh):
    found_in(library)
    load(library, "late-list.csv", scheme="umls")
    extract_terms(library.workspace, from_mesh=True)
    (term,) = (
        t for t in terms(library).values() if t.preferred.lower() in ("heart failure", "cardiac failure")
    )
    assert (term.source_id, [link.vocabulary for link in term.details.links]) == ("C0018801", ["MeSH"])


@pytest.mark.parametrize("suffix", [".tbx", ".ttl", ".xlsx"])
def test_our_own_export_keeps_context_source_curator_and_date(library, open_library, suffix):
    found_in(library)
    accept(library, "heart failure", "T047")
    (first,) = rows_of(exported(library, "first.csv", "umls"))
    assert first["context"].startswith("Heart failure (HF) is a syndrome")
    assert (first["variants"], first["term types"], first["curator"]) == ("HF", "HF: acronym", "ann")
    path = exported(library, f"out{suffix}", "umls")
    other = open_library("other", "ben")
    assert (load(library, path, scheme="umls").known, load(other, path, scheme="umls").new) == (1, 1)
    (second,) = rows_of(exported(other, "second.csv", "umls"))
    assert all(
        second[name] == first[name] for name in ("id", "context", "source", "curator", "decision date")
    )


def test_clauses_formulae_and_phrases_are_no_synonyms(library):
    library.load([{"term": "Inpatients"}, {"term": "N-13"}], "listed.csv", "umls")
    import_files(library.workspace, [FAULTS / "variants.csv"])
    extract_terms(library.workspace, "umls")
    spellings = {occurrence.name for occurrence in items.occurrences(library.workspace.base).values()}
    assert "Inpatients" in spellings and "N-13" in spellings
    assert not {"n = 13", "in patients"} & spellings and not any("reflect similar" in s for s in spellings)


def test_all_that_an_entry_says_is_searched(library):
    load(library, "seeds30.xlsx")
    for text in ("herzinfarkt", "necrosis of the myocardium", "D009203"):
        ids = list_entries(library.workspace, "terms", None, Order.ALPHABET, text).ids
        assert ids == [terms(library)["myocardial infarction"].id]


def test_an_edited_entry_is_new_to_the_next_export(library):
    load(library, "terms.csv")
    exported(library, "all.csv")
    define(library, "aspirin", "A salicylate.")
    assert [row["definition"] for row in rows_of(exported(library, "new.csv", only_new=True))] == [
        "A salicylate."
    ]


def test_merged_entries_keep_all_under_the_chosen_name(library):
    library.load(
        [
            {"id": "1", "term": "infarct", "German": "Infarkt", "definition": "Dead tissue."},
            {"id": "2", "term": "infarction", "French": "infarctus"},
            {"id": "3", "term": "stroke", "broader": "2"},
        ],
        "terms.csv",
        "terms",
    )
    editing.merge_terms(
        library.workspace, "terms", [terms(library)[n].id for n in ("infarct", "infarction")], "infarction"
    )
    term = terms(library)["infarction"]
    assert {d.text: d.status for d in term.details.designations} == {
        **{"infarction": "preferred", "infarct": "admitted", "Infarkt": "preferred", "infarctus": "preferred"}
    }
    assert (definition_of(term).text, terms(library)["stroke"].details.broader) == ("Dead tissue.", ("1",))
    with pytest.raises(ClassmarkError, match="narrower"):
        editing.edit_term(
            library.workspace, "terms", term, replace(term, details=replace(term.details, broader=("3",)))
        )


def test_merging_case_bases_takes_a_colleagues_edits_and_loses_none_of_ours(library, open_library):
    load(library, "terms.csv")
    library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    theirs = open_library("theirs", "ben")
    define(theirs, "myocardial infarction", "Theirs.")
    define(theirs, "aspirin", "Theirs too.")
    define(library, "aspirin", "Ours.")
    merging.merge_case_base(library.workspace, theirs.path)
    texts = {name: [p.text for p in term.details.definitions] for name, term in terms(library).items()}
    assert (texts["myocardial infarction"], texts["aspirin"]) == (["Theirs."], ["Ours.", "Theirs too."])


def answered(path, changes, added=()):
    """The sheet as an expert returns it: sorted otherwise, with these cells changed."""
    rows = [row | changes.get(row["preferred term"], {}) for row in reversed(rows_of(path))]
    with (back := path.with_name("back.csv")).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows([*rows, *added])
    return back


def test_an_experts_changes_are_shown_and_applied_as_one_step(library):
    desk = library.workspace
    found_in(library)
    for name, class_id in (("heart failure", "T047"), ("Enalapril", "T047"), ("Cardiac failure", "T047")):
        accept(library, name, class_id)
    expert_sheet.write_sheet(desk, "umls", path := library.path.with_name("sheet.xlsx"))
    assert not expert_sheet.read_sheet(desk, "umls", path).changes
    define(library, "Enalapril", "An ACE inhibitor.", "umls")
    define(library, "heart failure", "Ours.", "umls")
    changes = {
        "heart failure": {
            "definition": "Theirs.",
            "variants": "",
            "deprecated terms": "HF",
            "class": "Nonsense",
        },
        "Enalapril": {"preferred term": "enalapril", "class": "Pharmacologic Substance"},
        "Cardiac failure": {"verdict": "Not a term"},
    }
    back = answered(path, changes, [{"preferred term": "oedema", "class": "T184"}])
    before, returned = terms(library), expert_sheet.read_sheet(desk, "umls", back)
    assert [(c.name, c.header, c.clash) for c in returned.changes if c.clash] == [
        ("heart failure", "definition", "Ours.")
    ]
    assert len(returned.changes) == 7 and "“Nonsense” is no class" in returned.remarks[0]
    expert_sheet.apply_changes(desk, "umls", back.name, [c for c in returned.changes if c.clash is None])
    entries = {entry.term.preferred: entry for entry in load_entries(desk.base, "umls").values()}
    assert [definition_of(entries[name].term).text for name in ("enalapril", "heart failure")] == [
        "An ACE inhibitor.",
        "Ours.",
    ]
    assert entries["heart failure"].term.details.designations[-1].type == "acronym"
    assert entries["heart failure"].term.details.designations[-1].status is Usage.DEPRECATED
    assert [entries[name].standing.classes for name in ("enalapril", "oedema")] == [("T121",), ("T184",)]
    assert entries["Cardiac failure"].status is Status.EXCLUDED
    history.undo(desk)
    assert terms(library) == before
    with pytest.raises(ClassmarkError, match="expert's sheet"):
        import_files(desk, [back], "umls")


def test_merging_case_bases_takes_over_a_colleagues_merge(library, open_library):
    found_in(library)
    library.workspace.save_copy(library.path.with_name("theirs.classmark"))
    theirs = open_library("theirs", "ben")
    editing.merge_terms(
        theirs.workspace, "umls", [terms(theirs)[n].id for n in ("heart failure", "Cardiac failure")]
    )
    merging.merge_case_base(library.workspace, theirs.path)

    def grouping(base):
        return {
            e.term.preferred: (set(e.term.variants), len(e.uses)) for e in load_entries(base, "umls").values()
        }

    assert grouping(library.workspace.base) == grouping(theirs.workspace.base)


def test_terms_that_equal_a_schemes_labels_are_suggested_those_classes(library):
    load_scheme(library.workspace, "voc", FAULTS / "vocabulary.csv")
    import_files(library.workspace, [FAULTS / "local-terms.csv"])
    path = library.path.with_name("out.csv")
    run_command(["suggest", str(library.path), "--output", str(path), "--top", "1"])
    assert [row["class"] for row in rows_of(path)] == ["C1", "C2"]


def test_an_update_keeps_two_regions_of_a_language_apart(library):
    row = {
        "id": "1",
        "term": "panel",
        "term (zh-CN)": "面板",
        "term (zh-TW)": "面板",
        "definition (zh-TW)": "一",
    }
    library.load([row], "first.csv", "terms")
    library.load([{"id": "1", "term": "panel", "definition (zh-CN)": "二"}], "second.csv", "terms")
    details = terms(library)["panel"].details
    assert [d.language for d in details.designations] == ["", "zh-CN", "zh-TW"]
    assert [(p.text, p.language) for p in details.definitions] == [("一", "zh-TW"), ("二", "zh-CN")]
