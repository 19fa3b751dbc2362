"""An encoder with a linear head on every token."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoTokenizer

from .chunks import Chunking
from .devices import apply_to_batch, batch_tokens, choose_device, inferring
from .loading import from_hub, load_encoder
from .runtime import Runtime
from .tokenising import tokenizer_and_chunking


class TokenScorer(nn.Module):
    def __init__(
        self,
        name: str | Path,
        n_outputs: int,
        length: int,
        runtime: Runtime,
        dropout: float | None = None,
        layers: int | None = None,
        prefix: str = "auto",
    ) -> None:
        super().__init__()
        self.runtime = runtime
        self.encoder = load_encoder(name, dropout, layers, prefix)
        self.pretrained_tokenizer = from_hub(AutoTokenizer.from_pretrained, name)
        positions = getattr(self.encoder.config, "max_position_embeddings", None)
        self.tokenizer, self.chunking = tokenizer_and_chunking(
            self.pretrained_tokenizer, positions, length, self.encoder.config.text_prefix
        )
        self.head = nn.Linear(self.encoder.config.hidden_size, n_outputs)
        nn.init.zeros_(self.head.weight)
        self.register_buffer("length", torch.tensor(length))

    @property
    def marker(self) -> int:
        """A token that never stands in a text."""
        tokenizer = self.pretrained_tokenizer
        return next(id for id in (tokenizer.sep_token_id, tokenizer.eos_token_id, tokenizer.unk_token_id) if id)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        """[windows, tokens] -> [windows, tokens, outputs]"""
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        with torch.autocast(states.device.type, enabled=False):
            return self.head(states.float())

    def score(self, windows: Sequence[np.ndarray]) -> list[np.ndarray]:
        """[tokens, outputs] for each window of ids."""
        device, skipped = self.head.weight.device, len(self.chunking.prefix)
        scores: dict[int, np.ndarray] = {}
        for rows in self.chunking.batches(windows, batch_tokens(device)):
            batch = self.chunking.stack([windows[row] for row in rows])
            with inferring(device, self.runtime.precision):
                outputs = apply_to_batch(self, batch, device).cpu().numpy()
            scores |= {row: out[skipped : skipped + len(windows[row])] for row, out in zip(rows, outputs, strict=True)}
        return [scores[row] for row in range(len(windows))]

    def ready(self) -> "TokenScorer":
        return self.to(choose_device(self.runtime.device)).eval()

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder / "encoder")
        self.pretrained_tokenizer.save_pretrained(folder / "encoder")
        save_file({**self.head.state_dict(), "length": self.get_buffer("length")}, folder / "head.safetensors")

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "TokenScorer":
        head = load_file(folder / "head.safetensors")
        scorer = cls(folder / "encoder", len(head["bias"]), int(head.pop("length")), runtime)
        scorer.head.load_state_dict(head)
        return scorer.ready()


class WithLoss(nn.Module):
    """What the loop trains: a network's outputs, judged against the batch's `targets`."""

    def __init__(self, network: nn.Module, loss: Callable[[Tensor, Tensor], Tensor]) -> None:
        super().__init__()
        self.network, self.loss = network, loss

    def forward(self, targets: Tensor, **inputs: Tensor) -> Tensor:
        return self.loss(self.network(**inputs).float(), targets)


def stacked(chunking: Chunking, windows: Sequence[np.ndarray]) -> dict[str, Tensor]:
    ids, mask = chunking.stack(windows)
    return {"input_ids": torch.from_numpy(ids)} | ({} if mask is None else {"attention_mask": torch.from_numpy(mask)})


def with_targets(
    chunking: Chunking, windows: Sequence[np.ndarray], targets: Sequence[np.ndarray], nothing: float
) -> dict[str, Tensor]:
    """A training batch. Each target is [tokens, ...]; special tokens and padding get `nothing`."""
    batch = stacked(chunking, windows)
    padded = np.full((*batch["input_ids"].shape, *targets[0].shape[1:]), nothing, targets[0].dtype)
    for row, target in zip(padded, targets, strict=True):
        row[len(chunking.prefix) :][: len(target)] = target
    return batch | {"targets": torch.from_numpy(padded)}
