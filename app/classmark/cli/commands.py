"""The commands. Each is the module `cli/NAME.py`, with `arguments(parser)` and `run(args)`."""

COMMANDS = {
    "scheme": "load or update a scheme",
    "import": "read records, abstracts or terms into a case-base",
    "add": "put one book into the queue, typed or looked up",
    "look-up": "fill in the waiting books from other catalogues, by their ISBNs",
    "suggest": "write suggestions for the whole queue",
    "accept": "accept classes from a table, or in bulk",
    "spot-check": "draw a random sample of a bulk acceptance, or score the checked sample",
    "undo": "take back your last step",
    "redo": "bring back the last step that you undid",
    "evaluate": "measure the methods on the case-base's own cases",
    "audit": "list the cases that their precedents contradict",
    "quality": "print the quality figures",
    "cases": "list or search the cases, or print the scheme's tree or a case's history",
    "edition": "load a scheme's new edition and move the affected cases",
    "concordance": "look up or export the classes that go with other notations",
    "merge": "merge a colleague's case-base into this one",
    "export": "write the results in the format of the file's extension",
    "labels": "write spine labels for what was accepted since the last ones",
    "shelf-list": "write the shelf list, or the old and new numbers after reclassing",
    "call-numbers": "show or change how call numbers are made, and load Table G codes",
    "extract-terms": "find candidate terms and queue their occurrences",
    "link": "write the MeSH descriptors, or another vocabulary's concepts, for terms",
    "sheet": "write the terms for a subject expert, or show and apply what they changed",
    "inspect": "print what is read from a file",
    "knowledge": "list, install or remove the NLM schedule, MeSH and Wikipedia",
}


def module_name(command: str) -> str:
    # "import" is a keyword, so no module can bear it.
    return "classmark.cli." + ("import_files" if command == "import" else command.replace("-", "_"))
