"""Tune a sentence-transformers encoder so that parts of one film, its plot, and films with its tags lie close."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn

from ...data.fingerprints import fingerprint
from ...encoders.encoder import SentenceEncoder
from ...encoders.loading import set_dropout
from ...encoders.sentence_vectors import SentenceVectors
from ...encoders.tokens import token_step
from ...features.word_vectors import unit_length
from ...training.batches import as_batch
from ...training.objective import Batch, Objective
from ..problems.similarity import SimilarityProblem
from ..protocols import Run
from ..training_run import train
from .views import pooled

_TEMPERATURE = 0.1
_PARTNERS = {"part": 0.25, "plot": 0.25, "tags": 0.5}  # how often each is a film's partner


class _Pairs(nn.Module):
    def __init__(self, encoder: SentenceEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(
        self, input_ids: Tensor, members: Tensor, targets: Tensor, attention_mask: Tensor | None = None
    ) -> Tensor:
        """[films, 2, width]: each film and its partner. `members` is [sides, chunks], 1 where a chunk is a side's."""
        chunks = self.encoder(input_ids, attention_mask)  # [chunks, width]
        with torch.autocast(chunks.device.type, enabled=False):
            sides = members @ nn.functional.normalize(chunks) / members.sum(1, keepdim=True)
        return sides.unflatten(0, (len(targets), 2))


def _loss(pairs: Tensor, films: Tensor) -> Tensor:
    """InfoNCE with in-batch negatives, on vectors that are centred as the view's will be."""
    centred = nn.functional.normalize(pairs - pairs.mean((0, 1)), dim=-1)
    logits = centred[:, 0] @ centred[:, 1].T / _TEMPERATURE
    return nn.functional.cross_entropy(logits, torch.arange(len(films), device=logits.device))


class _Examples:
    def __init__(self, encoder: SentenceEncoder, problem: SimilarityProblem, length: int, chunks: int) -> None:
        tokenizer, self.chunking = encoder.tokenizer_and_chunking(length)
        step = token_step(tokenizer)
        self.films = problem.texts.derive(step)
        self.plots = step.compute(problem.plots)
        self.tags = problem.tags
        self.chunks = chunks
        self.films_with: dict[str, list[int]] = defaultdict(list)
        for film, tags in enumerate(problem.tags):
            for tag in tags:
                self.films_with[tag].append(film)
        self.tokens_each = 2 * chunks * length
        self.fingerprint = fingerprint(problem.texts.digests, problem.tags, problem.plots)

    def __len__(self) -> int:
        return len(self.films)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        sides = []
        for film, seed in zip(indices, seeds, strict=True):
            rng = np.random.default_rng(seed)
            sides += [self._parts(film, rng), self._partner(film, rng)]
        members = np.repeat(np.eye(len(sides), dtype=np.float32), list(map(len, sides)), axis=1)
        inputs = self.chunking.stack([window for side in sides for window in side])
        return as_batch(**inputs, members=members, targets=indices.copy())

    def _parts(self, film: int, rng: np.random.Generator) -> list[np.ndarray]:
        return self.chunking.sampled(self.films[film]["ids"], self.chunks, rng)

    def _partner(self, film: int, rng: np.random.Generator) -> list[np.ndarray]:
        kind = rng.choice(list(_PARTNERS), p=list(_PARTNERS.values()))
        if kind == "plot" and len(plot := self.plots[film]["ids"]):
            return [plot[: self.chunking.body]]
        if kind == "tags" and self.tags[film]:
            film = rng.choice(self.films_with[rng.choice(self.tags[film])])
        return self._parts(film, rng)


def tune(
    vectors: SentenceVectors,
    problem: SimilarityProblem,
    run: Run,
    length: int,
    chunks: int,
    max_chunks: int | None,
    dropout: float | None,
) -> None:
    texts = [problem.val_works.texts.document(i).text for i in range(len(problem.val_works.texts))]
    encoder = vectors.encoder

    def validate(precision: str) -> dict[str, float]:
        encoder.precision = precision
        films = np.stack(pooled(vectors, max_chunks, texts))  # [films, width]
        films = unit_length(films - films.mean(0))
        return problem.validate(films @ films.T)

    torch.manual_seed(run.seed)
    examples = _Examples(encoder, problem, length, chunks)
    if dropout is not None:
        set_dropout(encoder.model, dropout)
    train(Objective(_Pairs(encoder), encoder.model, examples, validate, contrastive_loss=_loss), run)
    encoder.place(run.trainer.runtime)
