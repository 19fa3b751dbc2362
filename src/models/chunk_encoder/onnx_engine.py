"""Run an exported network with ONNX Runtime, without torch."""

import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from ...encoders.chunks import Stacked

HEAD_FILE = "head.onnx"


def one_thread_session(graph: bytes | Path) -> onnxruntime.InferenceSession:
    """A batch is too little work to share, so each core gets batches of its own."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # On a CPU these fused kernels take twice as long as the plain ones that they replace.
    slower = ["SkipLayerNormFusion", "BiasGeluFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


class OnnxEngine:
    batch_tokens = 512  # activations stay in the core's cache

    def __init__(self, folder: Path, encoder_file: str) -> None:
        self.folder = folder
        self.encoder, self.head = (one_thread_session(folder / name) for name in (encoder_file, HEAD_FILE))

    def encode(self, batches: Iterable[Stacked]) -> np.ndarray:
        from joblib import cpu_count

        with ThreadPoolExecutor(cpu_count()) as threads:
            return np.concatenate(list(threads.map(self._encode, batches)))

    def _encode(self, batch: Stacked) -> np.ndarray:
        ids, mask = batch
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids) if mask is None else mask}
        return self.encoder.run(None, inputs)[-1]  # the chunks' vectors are the last output

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        return self.head.run(None, {"vectors": vectors})[0]

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
