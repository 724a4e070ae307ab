"""No import cycles. Imports inside functions and under TYPE_CHECKING count too."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("classmark", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def cycle_in(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_no_modules_import_each_other_in_a_cycle(imports):
    assert "classmark.casebase.schema" in imports["classmark.casebase.file"]  # Inside a function.
    assert cycle_in(imports) == []


def test_no_folders_of_workflows_import_each_other_in_a_cycle(imports):
    def folder(module):
        return ".".join(module.split(".")[:3])

    folders = defaultdict(set)
    for module, imported in imports.items():
        if module.startswith("classmark.workflows."):
            folders[folder(module)] |= set(map(folder, imported)) - {folder(module)}
    assert "classmark.workflows.workspace" in folders["classmark.workflows.review"]
    assert cycle_in(folders) == []
