"""all-MiniLM-L6-v2, from which the table starts."""

from collections import defaultdict

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
BATCH = 128

Matrix = NDArray[np.float32]


def unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


class Teacher:
    def __init__(self) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = hf_hub_download(MODEL, "onnx/model_quantized.onnx", revision=REVISION)
        self.session = onnxruntime.InferenceSession(model, options)
        self.tokenizer = Tokenizer.from_file(
            hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)
        )
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(64)

    def english(self) -> list[str]:
        """Its whole words, the commonest first."""
        numbers: dict[str, int] = self.tokenizer.get_vocab()
        return sorted((w for w in numbers if w.isascii() and w.isalpha()), key=numbers.__getitem__)

    def encode(self, texts: list[str]) -> Matrix:
        return self.encode_tokens([encoding.ids for encoding in self.tokenizer.encode_batch(texts)])

    def encode_tokens(self, tokens: list[list[int]]) -> Matrix:
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for number, ids in enumerate(tokens):
            by_length[len(ids)].append(number)
        vectors = np.zeros((len(tokens), DIMENSIONS), np.float32)
        for numbers in by_length.values():
            for start in range(0, len(numbers), BATCH):
                batch = numbers[start : start + BATCH]
                given = np.array([tokens[number] for number in batch], np.int64)
                inputs = {
                    "input_ids": given,
                    "attention_mask": np.ones_like(given),
                    "token_type_ids": np.zeros_like(given),
                }
                vectors[batch] = self.session.run(None, inputs)[0].mean(axis=1)
        return unit(vectors)
