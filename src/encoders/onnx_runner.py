"""Run an ONNX graph on the CPU, without torch."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from .chunks import Inputs

# On a CPU these fused kernels take twice as long as the plain ones that they replace.
_SLOW_FUSIONS = ["SkipLayerNormFusion", "BiasGeluFusion"]


class OnnxRunner:
    def __init__(self, graph: bytes | Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch is too little work to share, so each core gets batches of its own
        self.session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOW_FUSIONS
        )

    def __call__(self, inputs: Inputs) -> np.ndarray:
        """The graph's last output."""
        return self.session.run(None, inputs)[-1]

    def map(self, batches: Iterable[Inputs]) -> list[np.ndarray]:
        """On every core."""
        from joblib import cpu_count

        with ThreadPoolExecutor(cpu_count()) as threads:
            return list(threads.map(self, batches))
