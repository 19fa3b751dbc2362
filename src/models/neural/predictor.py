"""Predict from every chunk of each document, whichever library runs the network."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from ...data.chunks import Chunking
from ...data.texts import Row, Texts
from ...errors import TalkiesError, check_choice
from ...features.tokens import token_step
from ...progress import progress
from ..protocols import Runtime

BACKENDS = ("auto", "torch", "onnx", "int8")
ONNX_FILES = {"onnx": "encoder.onnx", "int8": "encoder.int8.onnx"}


class Engine(Protocol):
    batch_tokens: int

    def encode(self, input_ids: np.ndarray, attention_mask: np.ndarray | None) -> np.ndarray:
        """[chunks, tokens] -> [chunks, width]"""

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        """One document's [chunks, width] -> probabilities [labels]"""

    def save(self, folder: Path) -> None: ...


@dataclass
class ChunkedPredictor:
    tokenizer: Tokenizer
    chunking: Chunking
    engine: Engine
    kind = "chunked_encoder"

    def predict(self, texts: Texts) -> np.ndarray:
        rows = texts.derive(token_step(self.tokenizer))
        return self.predict_tokens(progress(rows, "Predicting", unit="doc", leave=False))

    def predict_tokens(self, rows: Iterable[Row]) -> np.ndarray:
        return np.array([self.engine.classify(vectors) for vectors in self.chunk_vectors(rows)])

    def chunk_vectors(self, rows: Iterable[Row]) -> Iterator[np.ndarray]:
        """[chunks, width] for each document. Only a few batches' worth of documents are held at once."""
        waiting: list[list[np.ndarray]] = []
        n_tokens = 0
        for row in rows:
            waiting.append(self.chunking.covering(row["ids"]))
            n_tokens += sum(map(len, waiting[-1]))
            if n_tokens >= 16 * self.engine.batch_tokens:
                yield from self._encode(waiting)
                waiting, n_tokens = [], 0
        if waiting:
            yield from self._encode(waiting)

    def _encode(self, documents: list[list[np.ndarray]]) -> list[np.ndarray]:
        windows = [window for document in documents for window in document]
        order = np.argsort([-len(window) for window in windows], kind="stable")  # short ones are padded together
        encoded, start = [], 0
        while start < len(order):
            size = max(self.engine.batch_tokens // (len(windows[order[start]]) + 2), 1)
            encoded.append(self.engine.encode(*self.chunking.stack([windows[i] for i in order[start : start + size]])))
            start += size
        vectors = np.concatenate(encoded)[np.argsort(order)]
        return np.split(vectors, np.cumsum([len(document) for document in documents])[:-1])

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"))
        (folder / "chunking.json").write_text(json.dumps(asdict(self.chunking), indent=2))
        self.engine.save(folder)


def load(folder: Path, runtime: Runtime) -> ChunkedPredictor:
    chunking = Chunking(**json.loads((folder / "chunking.json").read_text()))
    tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
    return ChunkedPredictor(tokenizer, chunking, _load_engine(folder, runtime))


def _load_engine(folder: Path, runtime: Runtime) -> Engine:
    """torch on a GPU; on a CPU ONNX Runtime, which starts and runs faster."""
    check_choice("backend", runtime.backend, BACKENDS)
    backend, device = runtime.backend, runtime.device
    if backend == "auto":
        if device != "cpu":
            from ...training.devices import choose_device

            device = str(choose_device(device))
        backend = "onnx" if device == "cpu" and (folder / ONNX_FILES["onnx"]).exists() else "torch"
    if backend == "torch":
        from .torch_engine import TorchEngine

        return TorchEngine.load(folder, device)
    if device not in {"auto", "cpu"}:
        raise TalkiesError(f"The {backend} backend runs on the CPU only.")
    if not (folder / ONNX_FILES[backend]).exists():
        raise TalkiesError(f"This export has no {backend} model; its README.md lists what it has.")
    from .onnx_engine import OnnxEngine

    return OnnxEngine(folder, ONNX_FILES[backend])
