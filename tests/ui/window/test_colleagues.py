"""The window beside a colleague's, on one file."""

from classmark.casebase import standings


def test_ctrl_z_and_enter_leave_a_colleagues_later_decision(user, open_library, books):
    colleague = open_library("shared", "bob")
    colleague.load(books("old", 8) + books("new", 3, classed=False))

    def deciders():
        made = standings.decisions(colleague.workspace.base, "nlm")
        return [(colleague.names([each.item])[0], each.curator == "bob") for each in made]

    user.open(colleague.path)
    user.press("Return")
    colleague.decide("new2", "WI 700")
    user.desk.look_for_changes()
    user.settle()
    assert deciders() == [("new0", False), ("new2", True)]
    user.press("Ctrl+Z")
    assert deciders() == [("new2", True)]
    user.press("Return")
    assert deciders() == [("new2", True), ("new0", False)]
