"""Tune a sentence-transformers encoder so that parts of one film, its plot, and films with its tags lie close."""

from collections import defaultdict

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss
from torch import Tensor, nn

from ...data.fingerprints import fingerprint
from ...features.tokens import token_step
from ...features.word_vectors import unit_length
from ...training.objective import Batch, Objective
from ...training.sentence_encoders import SentenceVectors
from ..heads.network import stacked
from ..neural.tokenising import tokenizer_and_chunking
from ..protocols import Run
from ..training_run import train
from .protocols import SimilarityProblem
from .views import pooled

_PARTNERS = {"part": 0.25, "plot": 0.25, "tags": 0.5}  # how often each is a film's partner


class _Pairs(nn.Module):
    def __init__(self, encoder: SentenceTransformer) -> None:
        super().__init__()
        self.encoder, self.loss = encoder, [MultipleNegativesRankingLoss(encoder, scale=10.0)]  # a list hides its copy

    def forward(self, input_ids: Tensor, members: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        """`members` is [sides, chunks]: 1 where a chunk belongs to a side. Each film is followed by its partner."""
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        chunks = self.encoder({"input_ids": input_ids, "attention_mask": mask})["sentence_embedding"].float()
        with torch.autocast(chunks.device.type, enabled=False):
            sides = members @ nn.functional.normalize(chunks) / members.sum(1, keepdim=True)
            sides = sides - sides.mean(0)  # as the view will centre them
            return self.loss[0].compute_loss_from_embeddings([sides[0::2], sides[1::2]], torch.empty(0))


class _Examples:
    def __init__(self, encoder: SentenceVectors, problem: SimilarityProblem, length: int, chunks: int) -> None:
        model = encoder.model
        tokenizer, self.chunking = tokenizer_and_chunking(model.tokenizer, model.max_seq_length, length, None, None)
        step = token_step(tokenizer)
        self.films, self.plots = problem.texts.derive(step), step.compute(problem.plots)
        self.tags, self.chunks = problem.tags, chunks
        self.films_with: dict[str, list[int]] = defaultdict(list)
        for film, tags in enumerate(problem.tags):
            for tag in tags:
                self.films_with[tag].append(film)
        self.tokens_each = 1  # the other films of a step are the negatives, so a step is never cut into passes
        self.fingerprint = fingerprint(problem.texts.digests, problem.tags, problem.plots)

    def __len__(self) -> int:
        return len(self.films)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        sides = []
        for film, seed in zip(indices, seeds, strict=True):
            random = np.random.default_rng(seed)
            sides += [self._parts(film, random), self._partner(film, random)]
        members = np.repeat(np.eye(len(sides), dtype=np.float32), list(map(len, sides)), axis=1)
        return stacked(self.chunking, [w for side in sides for w in side]) | {"members": torch.from_numpy(members)}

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
    encoder: SentenceVectors, problem: SimilarityProblem, run: Run, length: int, chunks: int, most: int | None
) -> None:
    texts = [problem.held_back.texts.document(i).text for i in range(len(problem.held_back.texts))]

    def validate(_: object) -> dict[str, float]:
        vectors = np.stack(pooled(encoder, most, texts))
        vectors = unit_length(vectors - vectors.mean(0))
        return problem.validate(vectors @ vectors.T)

    torch.manual_seed(run.seed)
    examples = _Examples(encoder, problem, length, chunks)
    train(Objective(_Pairs(encoder.model.float()), encoder.model, examples, validate), run)
    encoder.model.eval()
