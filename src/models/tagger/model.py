"""Train the tagger."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...data.fingerprints import fingerprint
from ...encoders.token_scorer import TokenScorer
from ...settings import Amount, Count, Location
from ...training.batches import TokenExamples
from ...training.objective import Objective, WithLoss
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
        scorer = TokenScorer(self.encoder, len(TAGS), self.chunk_length, self.prefix, self.dropout)
        tagger = Tagger(scorer)

        def validate(precision: str) -> dict[str, float]:
            scorer.precision = precision
            return problem.validate(tagger)

        train(Objective(WithLoss(scorer, _loss), scorer.model, _examples(tagger, problem), validate, _count_tags), run)
        scorer.place(run.trainer.runtime)
        return tagger


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=_NO_TAG)


def _count_tags(targets: Tensor) -> int:
    return int((targets != _NO_TAG).sum())


def _examples(tagger: Tagger, problem: TaggingProblem) -> TokenExamples:
    """Each sentence once with its predicates to find, and once for each of them."""
    windows = []
    targets = []

    def add(ids: np.ndarray, word_starts: np.ndarray, tags: list[str]) -> None:
        target = np.full(len(ids), _NO_TAG)
        target[word_starts] = [TAGS.index(tag) for tag in tags]
        windows.append(ids)
        targets.append(target)

    tokenised = tagger.tokenise(list(problem.tagged))
    for (ids, word_starts), predicates in zip(tokenised, problem.tagged.values(), strict=True):
        n_words = len(word_starts)
        heads = {head for head, _ in predicates}
        add(ids, word_starts, ["P-B" if word in heads else "O" for word in range(n_words)])
        for head, tags in predicates:
            if head < n_words:
                unnumbered = [tag if tag == "O" else f"{tag[0]}-{tag[-1]}" for tag in tags[:n_words]]
                add(*tagger.marked(ids, word_starts, head), unnumbered)
    longest = max(map(len, windows))
    return TokenExamples(tagger.scorer.chunking, windows, targets, _NO_TAG, longest, fingerprint(problem.tagged))
