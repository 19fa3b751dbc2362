"""Train static embeddings with a contrastive loss, on plots and films."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...training.batches import as_batch
from ...training.objective import Batch, Objective
from ..protocols import Run
from ..training_run import train

_TEMPERATURE = 1 / 12
_FILM_PAIRS = 0.5  # for each pair from the other plots
_PART_WORDS = 400
_SCENE_WORDS = 40


class _Bags(nn.Module):
    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag.from_pretrained(torch.tensor(vectors).float(), freeze=False, mode="sum")

    def forward(self, input_ids: Tensor, offsets: Tensor, targets: Tensor) -> Tensor:
        """[pairs, 2, width]"""
        with torch.autocast(input_ids.device.type, enabled=False):
            return nn.functional.normalize(self.table(input_ids, offsets)).unflatten(0, (len(targets), 2))


def _loss(pairs: Tensor, kinds: Tensor) -> Tensor:
    """Symmetric InfoNCE. Only pairs of the same kind serve as each other's negatives."""
    logits = (pairs[:, 0] @ pairs[:, 1].T / _TEMPERATURE).masked_fill(kinds[:, None] != kinds, -1e4)
    partners = torch.arange(len(logits), device=logits.device)
    return nn.functional.cross_entropy(logits, partners) + nn.functional.cross_entropy(logits.T, partners)


@dataclass
class Pairs:
    """Two halves of a plot; a film's plot and a part of the film; a scene and another part. All are word ids."""

    films: list[np.ndarray]
    plots: list[np.ndarray]
    other_plots: list[np.ndarray]
    fingerprint: str
    tokens_each = _PART_WORDS

    def __len__(self) -> int:
        return len(self.other_plots) + max(round(len(self.other_plots) * _FILM_PAIRS), 2 * len(self.films))

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        bags = []
        kinds = []
        for index, seed in zip((indices - len(self.other_plots)).tolist(), seeds.tolist(), strict=True):
            rng = np.random.default_rng(seed)
            with_plot, film = divmod(index % (2 * len(self.films)), len(self.films))
            if index < 0:
                words = rng.permutation(self.other_plots[index])
                bags += [words[: len(words) // 2], words[len(words) // 2 :]]
            else:
                plot = self.plots[film]
                first = plot[rng.random(len(plot)) < 0.7] if with_plot else self._part(film, _SCENE_WORDS, rng)
                bags += [first, self._part(film, _PART_WORDS, rng)]
            kinds.append(2 if index < 0 else with_plot)
        offsets = np.cumsum([0, *map(len, bags[:-1])])
        return as_batch(input_ids=np.concatenate(bags), offsets=offsets, targets=np.array(kinds))

    def _part(self, film: int, size: int, rng: np.random.Generator) -> np.ndarray:
        start = rng.integers(max(len(self.films[film]) - size, 1))
        return np.unique(self.films[film][start : start + size])


def tuned(
    vectors: np.ndarray, pairs: Pairs, validate: Callable[[np.ndarray], dict[str, float]], run: Run
) -> np.ndarray:
    network = _Bags(vectors)

    def current() -> np.ndarray:
        return network.table.weight.detach().cpu().numpy()

    train(Objective(network, network, pairs, lambda _: validate(current()), contrastive_loss=_loss), run)
    return current()
