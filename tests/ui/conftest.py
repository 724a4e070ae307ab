import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from classmark.workflows.sample import sample_path
from driving import Driver


@pytest.fixture
def user(qapp, monkeypatch):
    """A user in front of the real window, at the start screen. An unexpected error fails the test."""
    # A file chooser that the test has not answered itself is cancelled, or it would wait for ever.
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 0)
    driver = Driver()
    errors = []
    driver.desk.failed.connect(errors.append)
    driver.errors = errors
    yield driver
    driver.close()
    assert not errors, f"errors that the test did not take out of user.errors: {errors!r}"


@pytest.fixture(scope="session")
def built_sample(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLASSMARK_HOME", str(tmp_path_factory.mktemp("sample")))
        return sample_path()


@pytest.fixture
def at_sample(user, built_sample, home):
    """The same user, with the sample open on the review screen."""
    user.open(Path(shutil.copy(built_sample, home)))
    return user
