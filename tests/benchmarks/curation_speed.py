"""Seconds for the audit, bulk acceptance and the browser.

python tests/benchmarks/curation_speed.py [BROWSER_ROWS]
"""

import random
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

from curation_accuracy import case_base
from measuring import fresh_home, rows_of

from classmark.workflows.library import browsing
from classmark.workflows.quality.auditing import run_audit, write_audit
from classmark.workflows.quality.concordance import learn_concordance
from classmark.workflows.review import editing
from classmark.workflows.review.bulk import accept_offer, plan_bulk
from classmark.workflows.workspace import history


@contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.3f} s", flush=True)


def audit_and_bulk():
    with case_base("bk", rows_of("bk", "train"), rows_of("bk", "test")) as workspace:
        with timed("audit of bk, with the first fit"):
            audit = run_audit(workspace, None)
            write_audit(workspace, audit.ranked, workspace.path.with_name("audit.csv"))
        with timed("planning a bulk acceptance of 5,226"):
            plan = plan_bulk(workspace, None)
        with timed("an offer for one precision"):
            offer = plan.offer(0.9)
        with timed("accepting 3,000"):
            assert accept_offer(workspace, replace(offer, proposals=plan.proposals[:3000])) == 3000
        with timed("undoing them"):
            history.undo(workspace)


def browser(size):
    real = rows_of("bk-large", "train")
    rows = [row | {"id": str(n)} for n, row in enumerate(random.Random(0).choices(real, k=size))]
    with case_base("bk-large", rows) as workspace:
        del rows, real
        with timed(f"browser of {size:,}: the first tree"):
            nodes = browsing.tree(workspace, None)
        for attempt in ("first", "again"):
            with timed(f"all cases in shelf order, {attempt}"):
                ids = browsing.case_ids(workspace, None)
        with timed("one class"):
            browsing.case_ids(workspace, None, max(nodes, key=lambda node: node.own).class_id)
        with timed("a page of 200 rows"):
            browsing.case_rows(workspace, None, ids[size // 2 :][:200])
        with timed("the first search, which builds the index"):
            browsing.case_ids(workspace, None, text="heart")
        with timed("a later search"):
            browsing.case_ids(workspace, None, text="control theory")
        with timed("an edit, and the tree after it"):
            editing.reclassify(workspace, None, ids[:1], ["44.85"])
            browsing.tree(workspace, None)
        with timed("a case's history"):
            browsing.case_history(workspace, None, ids[0])
        with timed("learning the concordance"):
            learn_concordance(workspace, None)


if __name__ == "__main__":
    with fresh_home():
        audit_and_bulk()
        browser(int(sys.argv[1]) if sys.argv[1:] else 500_000)
