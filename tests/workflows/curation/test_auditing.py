from classmark.casebase import standings
from classmark.domain.cases import Action, Origin, Standing
from classmark.evaluation.audit import Fault
from classmark.workflows.library.editions import load_edition
from classmark.workflows.quality.auditing import run_audit


def raised(library):
    return {finding.item.public_id: finding for finding in run_audit(library.workspace, None).findings}


def test_a_misclassed_case_is_raised_with_its_evidence_until_it_is_confirmed(library, books):
    rows = books("b", 80)
    rows[0]["class"] = "WL 385"
    library.load(rows)
    (finding,) = raised(library).values()
    assert (finding.item.public_id, finding.fault, finding.suggested) == (
        "b0",
        Fault.CONTRADICTED,
        ("WG 370",),
    )
    assert {library.standing(name).classes for name in library.names(finding.against)} == {("WG 370",)}
    library.decide("b0", action=Action.CONFIRM)
    assert not raised(library)
    library.decide("b0", "WI 700")
    assert list(raised(library)) == ["b0"]


def test_editions_do_not_vouch_for_each_other(library, books):
    rows = books("b", 80)
    library.load(
        rows + [rows[0] | {"id": f"e{n}", "title": "heart failure", "class": "WL 385"} for n in range(3)]
    )
    assert set(raised(library)) == {"e0", "e1", "e2"}


def test_the_edition_that_differs_from_the_others_is_raised(library, books):
    title = "A general textbook of internal medicine"
    editions = [
        {"id": f"e{n}", "title": title, "class": c} for n, c in enumerate(["WB 115", "WB 100", "WB 115"])
    ]
    library.load(books("b", 40) + editions)
    finding = raised(library)["e1"]
    assert (finding.fault, finding.suggested) == (Fault.INCONSISTENT, ("WB 115",))
    assert library.names(finding.against)[0] in finding.reason


def test_cancelled_and_malformed_numbers_come_first_even_if_confirmed_earlier(library, books):
    library.load([*books("b", 40), {"id": "gone", "title": "Gram-negative rods", "class": "QW 149"}])
    library.decide("gone", action=Action.CONFIRM)
    with library.workspace.step("As a scheme without a notation would have let in") as step:
        standings.put(step, "nlm", [Standing(library.id("b0"), ("wg370",), Origin.IMPORTED, waiting=False)])
    table = library.table("cancelled.csv", [{"cancelled": "QW 149", "successors": "QW 150 | QW 152"}])
    load_edition(library.workspace, None, cancellations=table)
    first = {(f.fault, f.suggested) for f in run_audit(library.workspace, None).ranked[:2]}
    assert first == {(Fault.CANCELLED, ("QW 150", "QW 152")), (Fault.MALFORMED, ("WG 370",))}
