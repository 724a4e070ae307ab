"""A tiny text encoder in the real one's files: it looks each word's vector up in a table."""

import json

import numpy as np

# Words of one line mean the same.
MEANINGS = ["heart cardiac", "kidney renal", "tumor cancer oncology", "eye ocular"]


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields):
    """Protocol buffers' encoding of (field number, value) pairs."""
    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            data += _varint(number << 3 | 2) + _varint(len(content)) + content
    return data


def write_encoder(folder):
    words = {word: meaning for meaning, line in enumerate(MEANINGS, 1) for word in line.split()}
    table = np.eye(len(MEANINGS) + 1, dtype=np.float32)[[0, 0, *words.values()]]
    table[:2] *= 0.01
    weights = _message((1, len(table)), (1, table.shape[1]), (2, 1), (8, "table"), (9, table.tobytes()))
    graph = _message(
        (1, _message((1, "table"), (1, "input_ids"), (2, "vectors"), (4, "Gather"))),
        (5, weights),
        (11, _message((1, "input_ids"), (2, _message((1, _message((1, 7))))))),
        (12, _message((1, "vectors"), (2, _message((1, _message((1, 1))))))),
    )
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx" / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 1], "cls": ["[SEP]", 1]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: number for number, word in enumerate(["[UNK]", "[SEP]", *words])},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")
    return folder
