"""Run an exported network with ONNX Runtime, without torch."""

import shutil
from pathlib import Path

import numpy as np
import onnxruntime

HEAD_FILE = "head.onnx"


def one_thread_session(graph: bytes) -> onnxruntime.InferenceSession:
    """For a small network: one text is too little work to share, and many get a worker on each core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxEngine:
    batch_tokens = 2048  # activations stay in the CPU's cache

    def __init__(self, folder: Path, encoder_file: str) -> None:
        self.folder = folder
        self.encoder, self.head = (
            onnxruntime.InferenceSession(folder / name, providers=["CPUExecutionProvider"])
            for name in (encoder_file, HEAD_FILE)
        )

    def encode(self, input_ids: np.ndarray, attention_mask: np.ndarray | None) -> np.ndarray:
        mask = np.ones_like(input_ids) if attention_mask is None else attention_mask
        return self.encoder.run(None, {"input_ids": input_ids, "attention_mask": mask})[0]

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        return self.head.run(None, {"vectors": vectors})[0]

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
