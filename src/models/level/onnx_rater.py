"""A fine-tuned rater, made small and run by ONNX Runtime, without torch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..neural.onnx_engine import one_thread_session
from ..protocols import Runtime


@dataclass
class OnnxRater:
    graph: bytes
    tokenizer: Tokenizer  # adds the special tokens, and cuts a text to the window
    kind = "onnx_rater"

    def __post_init__(self) -> None:
        self.session = one_thread_session(self.graph)

    def rate(self, texts: list[str]) -> np.ndarray:
        ratings = []
        for encoding in map(self.tokenizer.encode, texts):
            scores = self.session.run(None, {"input_ids": np.array([encoding.ids], np.int64)})[0][0, :, 0]
            is_text = np.logical_not(encoding.special_tokens_mask)
            ratings.append(scores[is_text].mean() if is_text.any() else scores.mean())
        return np.array(ratings)

    def save(self, folder: Path) -> None:
        (folder / "rater.onnx").write_bytes(self.graph)
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def load(folder: Path, runtime: Runtime) -> OnnxRater:
    tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
    return OnnxRater((folder / "rater.onnx").read_bytes(), tokenizer)
