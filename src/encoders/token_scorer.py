"""An encoder with a linear head on every token."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from .encoder import TransformerEncoder
from .runtime import Runtime


class TokenScorer(TransformerEncoder):
    def __init__(
        self,
        name: str | Path,
        n_outputs: int,
        length: int,
        prefix: str = "auto",
        dropout: float | None = None,
        layers: int | None = None,
    ) -> None:
        super().__init__(name, prefix, dropout, layers)
        self.fast_tokenizer, self.chunking = self.tokenizer_and_chunking(length)
        self.head = nn.Linear(self.width, n_outputs)
        nn.init.zeros_(self.head.weight)
        self.register_buffer("length", torch.tensor(length))

    @property
    def marker(self) -> int:
        """A token that never stands in a text."""
        tokenizer = self.tokenizer
        return next(id for id in (tokenizer.sep_token_id, tokenizer.eos_token_id, tokenizer.unk_token_id) if id)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        """[windows, tokens] -> [windows, tokens, outputs]"""
        states = self.hidden_states(input_ids, attention_mask)
        with torch.autocast(states.device.type, enabled=False):
            return self.head(states)

    def score(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        """[tokens, outputs] for each window of ids, without special tokens and padding."""
        start = len(self.chunking.prefix)
        outputs = self.predict(self.chunking, windows)
        return [output[start : start + len(window)] for output, window in zip(outputs, windows, strict=True)]

    def save(self, folder: Path) -> None:
        super().save(folder / "encoder")
        save_file({**self.head.state_dict(), "length": self.get_buffer("length")}, folder / "head.safetensors")

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "TokenScorer":
        head = load_file(folder / "head.safetensors")
        scorer = cls(folder / "encoder", len(head["bias"]), int(head.pop("length")))
        scorer.head.load_state_dict(head)
        return scorer.place(runtime)
