"""Train the tagger."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...data.fingerprints import fingerprint
from ...encoders.token_scorer import TokenScorer, WithLoss, with_targets
from ...settings import Amount, Count, Location
from ...training.objective import Batch, Objective
from ..problems.propositions import TaggingProblem
from ..protocols import Run
from ..training_run import train
from .predictor import TAGS, Tagger

_NO_TAG = -100


@dataclass
class TaggerModel:
    encoder: Location
    chunk_length: Count
    dropout: Amount | None
    prefix: str = ""

    def fit(self, problem: TaggingProblem, run: Run) -> Tagger:
        torch.manual_seed(run.seed)
        tagger = Tagger(
            TokenScorer(
                self.encoder, len(TAGS), self.chunk_length, run.trainer.runtime, self.dropout, prefix=self.prefix
            )
        )
        network, examples = WithLoss(tagger.scorer, _loss), _Examples(tagger, problem)
        train(Objective(network, tagger.scorer.encoder, examples, lambda _: problem.validate(tagger), _count_tags), run)
        tagger.scorer.ready()
        return tagger


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=_NO_TAG)


def _count_tags(targets: Tensor) -> int:
    return int((targets != _NO_TAG).sum())


class _Examples:
    """Each sentence once with its predicates to find, and once for each of them."""

    def __init__(self, tagger: Tagger, problem: TaggingProblem) -> None:
        self.chunking, self.fingerprint = tagger.scorer.chunking, fingerprint(problem.tagged)
        self.windows: list[np.ndarray] = []
        self.targets: list[np.ndarray] = []
        for (ids, firsts), predicates in zip(
            tagger.tokenise(list(problem.tagged)), problem.tagged.values(), strict=True
        ):
            heads = {head for head, _ in predicates}
            self._add(ids, firsts, ["P-B" if word in heads else "O" for word in range(len(firsts))])
            for head, tags in predicates:
                if head < len(firsts):
                    shared = [tag if tag == "O" else f"{tag[0]}-{tag[-1]}" for tag in tags[: len(firsts)]]
                    self._add(*tagger.marked(ids, firsts, head), shared)
        self.tokens_each = max(map(len, self.windows))

    def _add(self, ids: np.ndarray, firsts: np.ndarray, tags: list[str]) -> None:
        self.windows.append(ids)
        self.targets.append(np.full(len(ids), _NO_TAG))
        self.targets[-1][firsts] = list(map(TAGS.index, tags))

    def __len__(self) -> int:
        return len(self.windows)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        windows, targets = [self.windows[i] for i in indices], [self.targets[i] for i in indices]
        return with_targets(self.chunking, windows, targets, _NO_TAG)
