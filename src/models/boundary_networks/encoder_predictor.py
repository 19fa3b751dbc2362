"""A fine-tuned encoder that reads a marker before each unit, over sliding windows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ...data.texts import Row, Step, Texts
from ...encoders.token_scorer import TokenScorer
from ...encoders.tokens import token_step
from ...linear.calibration import sigmoid
from ...progress import progress
from ..protocols import Runtime
from .decoding import BoundaryProbs, Decoders


def marked_step(scorer: TokenScorer) -> Step:
    tokenise = partial(_marked, scorer.fast_tokenizer, scorer.marker)
    columns = {"ids": "int32[]", "starts": "int32[]"}
    return Step("marking", tokenise, columns, token_step(scorer.fast_tokenizer).settings, parallel=False)


def _marked(tokenizer: Tokenizer, marker: int, texts: list[str]) -> list[Row]:
    rows = []
    for text in texts:
        encodings = tokenizer.encode_batch_fast(text.split("\n"), add_special_tokens=False)
        units = [[marker, *encoding.ids] for encoding in encodings]
        starts = np.cumsum([0, *map(len, units[:-1])], dtype=np.int32)
        rows.append({"ids": np.array([id for unit in units for id in unit], np.int32), "starts": starts})
    return rows


@dataclass
class EncoderSegmenter:
    scorer: TokenScorer
    decoders: Decoders
    kind = "encoder_segmenter"

    def gaps(self, texts: Texts) -> Iterator[BoundaryProbs]:
        for row in progress(texts.derive(marked_step(self.scorer)), "Predicting", unit="doc", leave=False):
            logits = self._logits(row["ids"])[row["starts"][1:]]  # [tokens] -> [units - 1]
            yield BoundaryProbs(np.concatenate([[0], sigmoid(logits)]), self.decoders)

    def _logits(self, ids: np.ndarray) -> np.ndarray:
        """Windows overlap by half, and each counts most at its middle, where it sees both sides."""
        size = min(self.scorer.chunking.body, len(ids))
        starts = [*range(0, len(ids) - size, max(size // 2, 1)), len(ids) - size]
        taper = np.minimum(np.arange(1, size + 1), np.arange(size, 0, -1))
        sums = np.zeros(len(ids))
        weights = np.zeros(len(ids))
        for start, scores in zip(starts, self.scorer.score([ids[s : s + size] for s in starts]), strict=True):
            sums[start : start + size] += taper * scores[:, 0]
            weights[start : start + size] += taper
        return sums / weights

    def save(self, folder: Path) -> None:
        self.scorer.save(folder)
        self.decoders.save(folder)


def load(folder: Path, runtime: Runtime) -> EncoderSegmenter:
    return EncoderSegmenter(TokenScorer.load(folder, runtime), Decoders.load(folder))
