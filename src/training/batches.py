"""Training batches from windows of token ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..encoders.chunks import Chunking
from .objective import Batch


def as_batch(**arrays: np.ndarray) -> Batch:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def token_batch(
    chunking: Chunking, windows: Sequence[np.ndarray], targets: Sequence[np.ndarray], ignored: float
) -> Batch:
    """Each target is [tokens, ...]. Special tokens and padding get `ignored`."""
    inputs = chunking.stack(windows)
    padded = np.full((*inputs["input_ids"].shape, *targets[0].shape[1:]), ignored, targets[0].dtype)
    start = len(chunking.prefix)
    for row, target in zip(padded, targets, strict=True):
        row[start : start + len(target)] = target
    return as_batch(**inputs, targets=padded)


@dataclass
class TokenExamples:
    """Fixed windows, with a target for each token."""

    chunking: Chunking
    windows: list[np.ndarray]
    targets: list[np.ndarray]
    ignored: float
    tokens_each: int
    fingerprint: str

    def __len__(self) -> int:
        return len(self.windows)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        windows = [self.windows[i] for i in indices]
        targets = [self.targets[i] for i in indices]
        return token_batch(self.chunking, windows, targets, self.ignored)
