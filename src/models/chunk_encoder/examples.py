"""Training examples: a few chunks of each document, drawn afresh every time."""

from collections.abc import Sequence

import numpy as np

from ...data.texts import Row
from ...encoders.chunks import Chunking
from ...training.batches import as_batch
from ...training.objective import Batch


class SampledChunks:
    def __init__(
        self, rows: Sequence[Row], targets: np.ndarray, chunking: Chunking, chunks_each: int, fingerprint: str
    ) -> None:
        self.documents = [row["ids"] for row in rows]  # views into the cache file
        self.targets = targets.astype(np.float32)
        self.chunking = chunking
        self.fingerprint = fingerprint
        typical = int(np.median([len(ids[: chunking.max_tokens]) for ids in self.documents]))
        # More chunks than a typical text has would only repeat it.
        self.chunks_each = min(chunks_each, max(-(-typical // chunking.body), 1))
        self.tokens_each = self.chunks_each * min(chunking.length, typical)

    def __len__(self) -> int:
        return len(self.documents)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        windows = [
            window
            for index, seed in zip(indices, seeds, strict=True)
            for window in self.chunking.sampled(self.documents[index], self.chunks_each, np.random.default_rng(seed))
        ]
        return as_batch(**self.chunking.stack(windows), targets=self.targets[indices])  # ids: [texts * chunks, tokens]
