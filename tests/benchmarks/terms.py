"""The terminology desk on GENIA: SOLD, one occurrence, term recognition and the commands.

python tests/benchmarks/terms.py [sold] [occurrence] [recognition] [first] [commands]
"""

import random
import sys
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import numpy as np
from measuring import SETS, SHARED, classmark, files_of, fresh_home, together, whole_job, write_rows

from classmark.casebase import items, standings
from classmark.domain.cases import Action, Decision
from classmark.formats.registry import read
from classmark.terms import costs, sold, tree
from classmark.terms.block_tables import Encoder
from classmark.terms.corpus import Corpus
from classmark.terms.recognition.extraction import extract
from classmark.terms.variants import key
from classmark.workflows.importing import import_files
from classmark.workflows.review import reviewing, suggesting
from classmark.workflows.review.deciding import decide
from classmark.workflows.terms.entries import load_entries
from classmark.workflows.terms.extraction import extract_terms
from classmark.workflows.terms.reading import aligned_precedents
from classmark.workflows.workspace import opened

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import plain_sold


def imported(folder):
    base = folder / "set.classmark"
    classmark("scheme", base, "genia", SETS / "genia" / "classes.csv")
    classmark("import", base, *files_of("genia"))
    return opened(base)


def time_sold(folder):
    with imported(folder) as workspace:
        scheme, cases = workspace.scheme(), standings.cases(workspace.base, "genia")
    paths = {case.item.id: tree.paths(scheme, case.classes) for case in cases}
    corpus, encoder = Corpus(case.item for case in cases), Encoder()
    sentences = [corpus.sentence(c.item, lambda o: paths[o.id]) for c in random.Random(0).sample(cases, 170)]
    news, olds = sentences[:20], sentences[20:]
    stored = np.array([encoder.store(old.blocks) for old in olds], np.int32)
    encoded, tables = [encoder.encode(new.blocks) for new in news], encoder.tables()
    sold.compare(tables, encoded[0], 0, costs.FOCUS_WEIGHT, stored)
    start = time.perf_counter()
    ours = [
        sold.compare(tables, blocks, new.focus, costs.FOCUS_WEIGHT, stored)[0]
        for blocks, new in zip(encoded, news, strict=True)
    ]
    middle = time.perf_counter()
    plain = [[plain_sold.distance(new.blocks, new.focus, old.blocks) for old in olds] for new in news]
    quick, slow = middle - start, time.perf_counter() - middle
    assert np.allclose(ours, plain)
    print(f"SOLD on 3,000 pairs: {quick:.3f} s, plain {slow:.1f} s, {slow / quick:.0f} times as fast")


def time_occurrence(folder):
    shown, stored = [], []
    with imported(folder) as workspace:
        for item in random.Random(0).sample(suggesting.waiting(workspace, "genia"), 201):
            start = time.perf_counter()
            sheet = reviewing.sheet(workspace, "genia", item)
            if sheet.support:
                precedents = [precedent for precedent, _ in sheet.support.grounds.precedents]
                aligned_precedents(workspace, "genia", sheet.review.item, precedents)
                shown.append(time.perf_counter() - start)
                decide(workspace, "genia", [Decision(item, Action.ACCEPT, sheet.suggested)])
                workspace.engine("genia")
                stored.append(time.perf_counter() - start - shown[-1])
    print(f"the first occurrence, with the fit: {shown[0]:.1f} s")
    for name, times in (("an occurrence with its aligned precedents", shown[1:]), ("its acceptance", stored)):
        usual, high = 1000 * median(times), 1000 * quantiles(times, n=20)[-1]
        print(f"{name}: median {usual:.0f} ms, 95th percentile {high:.0f} ms")


def recognition(folder):
    """A candidate is right if GENIA marks its preferred spelling, or a variant of it, in these abstracts."""
    lines = (SHARED / "data" / "tagging" / "GENIAtest.pos").read_text(encoding="utf-8").splitlines()
    untagged = {line.split()[2].partition("/")[0] for line in lines if line.startswith("UI/")}
    # The filter was trained on the first 600.
    entries = [e for e in list(read(files_of("genia")[0]).entries)[600:] if e.item.source_id in untagged]
    marked = {key(entry.item.body[span.start : span.end]) for entry in entries for span in entry.spans}
    found = extract([replace(e.item, id=n) for n, e in enumerate(entries, 1)], {}).found
    by_frequency = sorted(found, key=lambda one: (-len(one.places), one.spellings()[0]))
    for name, order in (("NC-value", found), ("by frequency", by_frequency)):
        right = [key(one.spellings()[0]) in marked for one in order]
        shares = (f"{np.mean(right[:top]):.1%} of {top}" for top in (100, 500, len(right)))
        print(f"{len(entries)} abstracts, {name}: {', '.join(shares)}")


def first_candidates(folder):
    """From 300 abstracts to the suggested types of the first hundred candidates, with nothing installed."""
    abstracts = islice(read(SETS / "ohsumed-single" / "test.csv").entries, 300)
    table = write_rows(
        folder / "300.csv", [{"title": e.item.title, "abstract": e.item.text} for e in abstracts]
    )
    start, processor = time.perf_counter(), time.process_time()
    with opened(folder / "300.classmark", True) as workspace:
        import_files(workspace, [table])
        found = extract_terms(workspace, "umls")
        extracted = time.perf_counter() - start
        entries = sorted(
            load_entries(workspace.base, "umls").values(), key=lambda entry: -entry.term.termhood
        )
        first = items.load(workspace.base, [entry.spokesman for entry in entries[:100]])
        advice = workspace.engine("umls").suggest(list(first.values()), 1)
    print(
        f"300 abstracts: {found.candidates:,} candidates in {extracted:.1f} s; a type for"
        f" {sum(bool(one.suggestions) for one in advice)} of the first 100"
        f" after {time.perf_counter() - start:.1f} s ({time.process_time() - processor:.1f} s of CPU)"
    )


def commands(folder):
    print(f"genia imported and classified: {together(whole_job('genia', folder))}")
    base = folder / "set.classmark"
    print(f"  export as TBX: {classmark('export', base, folder / 'terms.tbx')}")
    print(f"  export as PubTator: {classmark('export', base, folder / 'terms.pubtator')}")
    evaluated = classmark("evaluate", base, "--method", "masterclass")
    print(f"  evaluate: {evaluated}\n{evaluated.said}")
    texts = [{"title": e.item.title, "abstract": e.item.text} for e in read(files_of("genia")[0]).entries]
    for size in (200, len(texts)):
        bare = folder / f"{size}.classmark"
        classmark("import", bare, write_rows(folder / "bare.csv", texts[:size]))
        print(f"extract-terms on {size:,} bare abstracts: {classmark('extract-terms', bare)}")


if __name__ == "__main__":
    parts = {
        "sold": time_sold,
        "occurrence": time_occurrence,
        "recognition": recognition,
        "first": first_candidates,
        "commands": commands,
    }
    for part in sys.argv[1:] or parts:
        with fresh_home(()) if part in ("first", "recognition") else fresh_home() as home:
            parts[part](home)
