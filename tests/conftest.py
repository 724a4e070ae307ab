import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["catalogue_servers", "heading_fixtures", "knowledge_fixtures", "library_fixtures"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's knowledge, caches or settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CLASSMARK_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets (../shared/data) are not beside this checkout")
    return folder
