"""Run the exported network with ONNX Runtime."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ...encoders.chunks import Chunking, Inputs
from ...encoders.onnx_runner import OnnxRunner

ENCODER_FILES = {"onnx": "encoder.onnx", "int8": "encoder.int8.onnx"}  # by backend
HEAD_FILE = "head.onnx"
_BATCH_TOKENS = 512  # activations stay in the core's cache


class OnnxEngine:
    def __init__(self, folder: Path, backend: str) -> None:
        self.folder = folder
        self.encoder = OnnxRunner(folder / ENCODER_FILES[backend])
        self.head = OnnxRunner(folder / HEAD_FILE)

    def encode(self, chunking: Chunking, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        def run(batches: Iterable[Inputs]) -> list[np.ndarray]:
            return self.encoder.map({"attention_mask": np.ones_like(batch["input_ids"])} | batch for batch in batches)

        return chunking.map(run, windows, _BATCH_TOKENS)

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        return self.head({"vectors": vectors})

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
