"""Time and weigh the loading of a large reference, and then time the suggestion for each next record.

    python tests/benchmarks/reference.py [RECORDS]

The MARCXML file repeats NLM's real records in ../shared/data, each with a new 001. So that they are not all
the same few books, each also takes the title, subjects and class of a case of the set `nlm`, and a year.
A million records take about 3 GB in the temporary folder. The aims: 15 minutes, 4 GB and 100 ms.
"""

import sys
import time
from itertools import cycle
from statistics import median, quantiles

import pymarc
from measuring import SETS, SHARED, classmark, fresh_home, rows_of
from pymarc import Field, Subfield

from classmark.domain.cases import Action, Decision
from classmark.workflows.review import suggesting
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import opened

NUMBER, YEAR = b"#NUMBER#", b"#YR#"


def templates():
    real = pymarc.parse_xml_to_array(str(SHARED / "data" / "formats" / "catalogue" / "nlm_own_records.xml"))
    for record, case in zip(cycle(real), rows_of("nlm", "train")):
        record.remove_fields("001", "060", "096", "245", "650")
        record["008"].data = record["008"].data[:7] + "    " + record["008"].data[11:]
        record.remove_fields("260", "264")
        subjects = [("650", subject.strip()) for subject in case.get("subjects", "").split("|") if subject]
        classes = [("060", case["class"].split("|")[0].strip())]
        for tag, value in [*classes, ("245", case["title"]), *subjects]:
            record.add_ordered_field(Field(tag, ["1", "2"], [Subfield("a", value)]))
        record.add_ordered_field(Field("260", [" ", " "], [Subfield("c", YEAR.decode())]))
        record.add_ordered_field(Field("001", data=NUMBER.decode()))
        yield pymarc.record_to_xml(record)


def main(count=1_000_000):
    with fresh_home(()) as folder:
        path, base = folder / "reference.xml", folder / "a.classmark"
        with path.open("wb") as file:
            file.write(b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n')
            for number, raw in zip(range(count), cycle(templates())):
                file.write(
                    raw.replace(NUMBER, b"%d" % number).replace(YEAR, b"%d" % (1950 + number % 73)) + b"\n"
                )
            file.write(b"</collection>\n")
        print(f"{count:,} records, {path.stat().st_size / 1e6:,.0f} MB")
        loading = classmark("import", base, path, "--reference")
        print(f"Loading: {loading}\n{loading.said}")
        classmark("import", base, SETS / "nlm" / "test.csv")
        print(f"First fit and all suggestions: {classmark('suggest', base, '--output', folder / 'out.csv')}")
        with opened(base) as workspace:
            workspace.engines.refit_in_background()
            start, times = time.perf_counter(), []
            for item in suggesting.waiting(workspace, None)[:201]:
                review = suggesting.review(workspace, None, item)
                best = [suggestion.class_id for suggestion in review.advice.suggestions[:1]] or ["WG 200"]
                suggesting.grounds(workspace, None, review.item, best[0])
                times.append(time.perf_counter() - start)
                start = time.perf_counter()
                decide(workspace, None, [Decision(item, Action.ACCEPT, tuple(best))])
        print(f"Reopening to the first suggestion: {times[0]:.1f} s")
        middle, high = 1000 * median(times[1:]), 1000 * quantiles(times[1:], n=20)[-1]
        print(
            f"From Enter to the next record's evidence: median {middle:.0f} ms, 95th percentile {high:.0f} ms"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
