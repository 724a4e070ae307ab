import numpy as np
import pytest

from classmark.domain.errors import ClassmarkError
from classmark.knowledge import store
from classmark.knowledge.encoder import MODEL, Encoder, open_encoder, vector_cache
from classmark.knowledge.guide import open_guide
from classmark.workflows.library import knowledge
from encoders import write_encoder


def test_texts_of_one_meaning_are_near(with_encoder):
    heart, cardiac, kidney, empty = open_encoder().vectors(["The heart", "Cardiac care \ud83d", "Kidney", ""])
    assert heart @ cardiac > 0.99 > 0.01 > heart @ kidney
    assert np.isfinite(empty).all()


def test_a_text_is_encoded_once_and_the_guide_at_the_install(with_encoder):
    folder = store.installed("encoder").folder
    first = Encoder(folder).vectors(["renal cancer"])
    (folder / MODEL).write_bytes(b"damaged")
    again = Encoder(folder).vectors([open_guide()["WG 370"].description, "renal cancer"])
    assert (again[1] == first[0]).all()
    with pytest.raises(ClassmarkError, match="install it again"):
        Encoder(folder).vectors(["a new text"])


def test_a_damaged_cache_is_done_without(with_encoder):
    first = open_encoder().vectors(["renal cancer"])
    for path in vector_cache().iterdir():
        path.write_bytes(b"not a database" * 100)
    assert (open_encoder().vectors(["renal cancer"]) == first).all()


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    folder = write_encoder(tmp_path / "mine")
    (folder / "onnx" / "model.onnx").write_bytes(b"cut off")
    with pytest.raises(ClassmarkError, match="not a text encoder"):
        knowledge.add("encoder", [folder])
    with pytest.raises(ClassmarkError, match=r"together with its tokenizer\.json"):
        knowledge.add("encoder", [folder / "onnx"])
    assert open_encoder() is None
