"""Building `encoder` from an ONNX model and its tokenizer."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.knowledge.arrays import ArrayFolder
from classmark.knowledge.download import checksum
from classmark.knowledge.encoder import MODEL, TOKENIZER, Model, keys_of, vector_cache
from classmark.knowledge.guide import open_guide
from classmark.knowledge.sources import SOURCES
from classmark.knowledge.store import Built

_STEP = 100


def build(files: Sequence[Path], folder: Path, progress: Progress) -> Built:
    """Takes the model's folder as the hub lays it out, or its two files."""
    model_file = _find(files, "model_quantized.onnx", "model.onnx", "*.onnx")
    shutil.copyfile(model_file, folder / MODEL)
    shutil.copyfile(_find(files, TOKENIZER), folder / TOKENIZER)
    try:
        model = Model(folder)
        _, width = model.encode(["A first text"]).shape
    except Exception as error:  # The two libraries' errors have no closer common class.
        raise ClassmarkError(
            f"{model_file.name} and {TOKENIZER} are not a text encoder, or are incomplete."
        ) from error
    # Encoded now, the guide's classes keep nobody waiting for a first suggestion.
    texts = [entry.description for entry in open_guide().values()]
    parts = []
    for start in range(0, len(texts), _STEP):
        progress("Reading the guide to the NLM Classification", start, len(texts))
        parts.append(model.encode(texts[start : start + _STEP]))
    arrays = ArrayFolder(folder)
    arrays.put("keys", np.array(keys_of(texts), np.int64))
    arrays.put("vectors", np.concatenate(parts))
    # Another model's vectors are of no use with this one.
    shutil.rmtree(vector_cache(), ignore_errors=True)
    published = checksum(model_file) == SOURCES["encoder"].sha256
    return Built("all-MiniLM-L6-v2" if published else "", f"vectors of {width} numbers")


def _find(files: Sequence[Path], *patterns: str) -> Path:
    held = [found for path in files for found in (path, *path.glob("*"), *path.glob("onnx/*"))]
    for pattern in patterns:
        for path in held:
            if path.match(pattern) and path.is_file():
                return path
    raise ClassmarkError(
        f"{files[0].name} is not the encoder, which is an .onnx model together with its {TOKENIZER}."
    )
