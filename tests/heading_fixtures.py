"""A small MeSH with real ids, publication types and a place."""

import pytest

from classmark.workflows.library import knowledge
from wikis import write_mesh

HEART_FAILURE, LIVER_CIRRHOSIS, EPILEPSY, DIURETICS = "D006333", "D008103", "D004827", "D004232"
DESCRIPTORS = [
    ("D002318", "Cardiovascular Diseases", ["C14"], []),
    ("D006331", "Heart Diseases", ["C14.280"], ["Cardiac Diseases"]),
    (HEART_FAILURE, "Heart Failure", ["C14.280.434"], ["Cardiac Failure", "Heart Failure, Congestive"]),
    (LIVER_CIRRHOSIS, "Liver Cirrhosis", ["C06.552.630"], ["Hepatic Cirrhosis"]),
    (EPILEPSY, "Epilepsy", ["C10.228.140.490"], ["Seizure Disorder"]),
    (DIURETICS, "Diuretics", ["D27.505.696.560.500"], []),
    ("D006801", "Humans", ["B01.050.150"], []),
    ("D005858", "Germany", ["Z01.542.315"], []),
    ("D020479", "Handbook", ["V02.540"], []),
    ("D020466", "Atlas", ["V01.165"], []),
]


def install_mesh(folder, descriptors=DESCRIPTORS, year=2026):
    knowledge.add("mesh", [write_mesh(folder / f"desc{year}.xml", descriptors)])


@pytest.fixture
def with_headings(tmp_path):
    install_mesh(tmp_path)
