"""Tune a sentence-transformers encoder so that parts of one film, its plot, and films with its tags lie close."""

from collections import defaultdict

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor, nn

from ...data.fingerprints import fingerprint
from ...encoders.loading import set_dropout
from ...encoders.sentence_vectors import SentenceVectors
from ...encoders.token_scorer import stacked
from ...encoders.tokenising import tokenizer_and_chunking
from ...encoders.tokens import token_step
from ...features.word_vectors import unit_length
from ...training.objective import Batch, Objective
from ..problems.similarity import SimilarityProblem
from ..protocols import Run
from ..training_run import train
from .views import pooled

_TEMPERATURE = 0.1
_PARTNERS = {"part": 0.25, "plot": 0.25, "tags": 0.5}  # how often each is a film's partner


class _Pairs(nn.Module):
    def __init__(self, encoder: SentenceTransformer) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(
        self, input_ids: Tensor, members: Tensor, targets: Tensor, attention_mask: Tensor | None = None
    ) -> Tensor:
        """[films, 2, width]: each film and its partner. `members` is [sides, chunks], 1 where a chunk is a side's."""
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        chunks = self.encoder({"input_ids": input_ids, "attention_mask": mask})["sentence_embedding"].float()
        with torch.autocast(chunks.device.type, enabled=False):
            sides = members @ nn.functional.normalize(chunks) / members.sum(1, keepdim=True)
        return sides.unflatten(0, (len(targets), 2))


def _loss(pairs: Tensor, films: Tensor) -> Tensor:
    """InfoNCE with in-batch negatives, on vectors that are centred as the view's will be."""
    centred = nn.functional.normalize(pairs - pairs.mean((0, 1)), dim=-1)
    logits = centred[:, 0] @ centred[:, 1].T / _TEMPERATURE
    return nn.functional.cross_entropy(logits, torch.arange(len(films), device=logits.device))


class _Examples:
    def __init__(self, encoder: SentenceVectors, problem: SimilarityProblem, length: int, chunks: int) -> None:
        model = encoder.model
        tokenizer, self.chunking = tokenizer_and_chunking(model.tokenizer, model.max_seq_length, length, encoder.prompt)
        step = token_step(tokenizer)
        self.films, self.plots = problem.texts.derive(step), step.compute(problem.plots)
        self.tags, self.chunks = problem.tags, chunks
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
            random = np.random.default_rng(seed)
            sides += [self._parts(film, random), self._partner(film, random)]
        members = np.repeat(np.eye(len(sides), dtype=np.float32), list(map(len, sides)), axis=1)
        batch = stacked(self.chunking, [window for side in sides for window in side])
        return batch | {"members": torch.from_numpy(members), "targets": torch.tensor(indices)}

    def _parts(self, film: int, random: np.random.Generator) -> list[np.ndarray]:
        return self.chunking.sampled(self.films[film]["ids"], self.chunks, random)

    def _partner(self, film: int, random: np.random.Generator) -> list[np.ndarray]:
        kind = random.choice(list(_PARTNERS), p=list(_PARTNERS.values()))
        if kind == "plot" and len(plot := self.plots[film]["ids"]):
            return [plot[: self.chunking.body]]
        if kind == "tags" and self.tags[film]:
            film = random.choice(self.films_with[random.choice(self.tags[film])])
        return self._parts(film, random)


def tune(
    encoder: SentenceVectors,
    problem: SimilarityProblem,
    run: Run,
    length: int,
    chunks: int,
    most: int | None,
    dropout: float | None,
) -> None:
    texts = [problem.val_works.texts.document(i).text for i in range(len(problem.val_works.texts))]

    def validate(_: object) -> dict[str, float]:
        vectors = np.stack(pooled(encoder, most, texts))
        vectors = unit_length(vectors - vectors.mean(0))
        return problem.validate(vectors @ vectors.T)

    torch.manual_seed(run.seed)
    examples = _Examples(encoder, problem, length, chunks)
    if dropout is not None:
        set_dropout(encoder.model, dropout)
    train(Objective(_Pairs(encoder.model.float()), encoder.model, examples, validate, contrastive_loss=_loss), run)
    encoder.model.eval()
