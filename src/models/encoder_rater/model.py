"""A fine-tuned encoder that rates an excerpt."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from torch import Tensor
from torch.export import Dim

from ...data.fingerprints import fingerprint
from ...encoders.chunks import Chunking
from ...encoders.loading import freeze_lower_layers
from ...encoders.token_scorer import TokenScorer, WithLoss, with_targets
from ...encoders.tokens import token_step
from ...settings import Amount, Count, Location
from ...training.objective import Batch, Objective
from ..problems.level import Rater, RatingProblem
from ..protocols import Run, Runtime
from ..training_run import train
from .onnx_rater import OnnxRater


@dataclass
class EncoderRater:
    scorer: TokenScorer
    kind = "encoder_rater"

    def windows(self, texts: list[str]) -> list[np.ndarray]:
        return [row["ids"][: self.scorer.chunking.body] for row in token_step(self.scorer.tokenizer).compute(texts)]

    def rate(self, texts: list[str]) -> np.ndarray:
        return np.array([scores.sum() / max(len(scores), 1) for scores in self.scorer.score(self.windows(texts))])

    def save(self, folder: Path) -> None:
        self.scorer.save(folder)


def load(folder: Path, runtime: Runtime) -> EncoderRater:
    return EncoderRater(TokenScorer.load(folder, runtime))


@dataclass
class EncoderModel:
    encoder: Location
    chunk_length: Count
    layers: Count | None
    frozen_layers: Count | None
    dropout: Amount | None
    small: bool
    prefix: str = ""

    def fit(self, problem: RatingProblem, run: Run) -> Rater:
        torch.manual_seed(run.seed)
        scorer = TokenScorer(
            self.encoder, 1, self.chunk_length, run.trainer.runtime, self.dropout, self.layers, self.prefix
        )
        rater = EncoderRater(scorer)
        scorer.head.bias.data.fill_(problem.difficulty.mean())
        if self.frozen_layers is not None:
            freeze_lower_layers(scorer.encoder, self.frozen_layers)
        if self.small:
            _made_small(scorer)  # an encoder that ONNX cannot hold fails now, not after training

        def validate(_: object) -> dict[str, float]:
            return problem.validate(rater.rate(problem.val_texts))

        train(Objective(WithLoss(scorer, _loss), scorer.encoder, _Examples(rater, problem), validate), run)
        scorer.ready()
        return _made_small(scorer) if self.small else rater


def _made_small(scorer: TokenScorer) -> OnnxRater:
    from ..chunk_encoder.onnx_export import small_graph

    inputs = {"input_ids": torch.ones((1, 8), dtype=torch.long)}
    tokenizer = Tokenizer.from_str(scorer.tokenizer.to_str())
    tokenizer.enable_truncation(scorer.chunking.length)
    tokenizer.post_processor = _framing(scorer.chunking)
    graph = small_graph(scorer.cpu().eval(), inputs, {1: Dim.DYNAMIC}, four_bit_words=True)
    return OnnxRater(graph, tokenizer.to_str())


def _framing(chunking: Chunking) -> TemplateProcessing:
    """Puts the special tokens and the text prefix around a text, as training did."""
    special = [(f"[{id}]", id) for id in {*chunking.prefix, *chunking.suffix}]
    template = [*(f"[{id}]" for id in chunking.prefix), "$A", *(f"[{id}]" for id in chunking.suffix)]
    return TemplateProcessing(single=template, special_tokens=special)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """The squared error of the mean over each text's tokens. The other places have NaN for a target."""
    errors = (outputs[..., 0] - targets.nan_to_num()) * targets.isfinite()
    return (errors.sum(1) / targets.isfinite().sum(1).clamp(min=1)).square().mean()


class _Examples:
    def __init__(self, rater: EncoderRater, problem: RatingProblem) -> None:
        self.chunking, self.windows, self.difficulty = (
            rater.scorer.chunking,
            rater.windows(problem.texts),
            problem.difficulty,
        )
        self.tokens_each, self.fingerprint = (
            self.chunking.length,
            fingerprint(problem.texts, problem.difficulty.tobytes()),
        )

    def __len__(self) -> int:
        return len(self.windows)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        targets = [np.full(len(self.windows[i]), self.difficulty[i], np.float32) for i in indices]
        return with_targets(self.chunking, [self.windows[i] for i in indices], targets, np.nan)
