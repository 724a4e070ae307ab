"""Fixtures that install small knowledge in a test's home."""

import shutil

import pytest

from classmark.workflows.library import knowledge
from encoders import write_encoder
from wikis import write_mesh, write_two_fields


@pytest.fixture
def mesh_file(tmp_path):
    return write_mesh(tmp_path / "desc2026.xml")


@pytest.fixture
def with_mesh(mesh_file):
    return knowledge.add("mesh", [mesh_file])


@pytest.fixture(scope="session")
def wikipedia_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wikipedia")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLASSMARK_HOME", str(folder))
        knowledge.add("wikipedia", [write_two_fields(folder / "two-fields.xml")])
    return folder


@pytest.fixture
def with_wikipedia(wikipedia_home, home):
    shutil.copytree(wikipedia_home / "knowledge", home / "knowledge", dirs_exist_ok=True)


@pytest.fixture(scope="session")
def encoder_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLASSMARK_HOME", str(folder))
        knowledge.add("encoder", [write_encoder(folder / "model")])
    return folder


@pytest.fixture
def with_encoder(encoder_home, home):
    shutil.copytree(encoder_home / "knowledge", home / "knowledge", dirs_exist_ok=True)
