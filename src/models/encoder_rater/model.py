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
from ...encoders.token_scorer import TokenScorer
from ...encoders.tokens import token_step
from ...settings import Amount, Count, Location
from ...training.batches import TokenExamples
from ...training.objective import Objective, WithLoss
from ..problems.level import Rater, RatingProblem
from ..protocols import Run, Runtime
from ..training_run import train
from .onnx_rater import OnnxRater


@dataclass
class EncoderRater:
    scorer: TokenScorer
    kind = "encoder_rater"

    def windows(self, texts: list[str]) -> list[np.ndarray]:
        rows = token_step(self.scorer.fast_tokenizer).compute(texts)
        return [row["ids"][: self.scorer.chunking.body] for row in rows]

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
        scorer = TokenScorer(self.encoder, 1, self.chunk_length, self.prefix, self.dropout, self.layers)
        rater = EncoderRater(scorer)
        scorer.head.bias.data.fill_(problem.difficulty.mean())
        if self.frozen_layers is not None:
            freeze_lower_layers(scorer.model, self.frozen_layers)
        if self.small:
            _quantised(scorer)  # an encoder that ONNX cannot hold fails now, not after training

        def validate(precision: str) -> dict[str, float]:
            scorer.precision = precision
            return problem.validate(rater.rate(problem.val_texts))

        train(Objective(WithLoss(scorer, _loss), scorer.model, _examples(rater, problem), validate), run)
        scorer.place(run.trainer.runtime)
        return _quantised(scorer) if self.small else rater


def _quantised(scorer: TokenScorer) -> OnnxRater:
    from ...encoders.onnx_export import quantise_with_four_bit_words, quantised_graph

    inputs = {"input_ids": torch.ones((1, 8), dtype=torch.long)}
    tokenizer = Tokenizer.from_str(scorer.fast_tokenizer.to_str())
    tokenizer.enable_truncation(scorer.chunking.length)
    tokenizer.post_processor = _framing(scorer.chunking)
    graph = quantised_graph(scorer, inputs, {1: Dim.DYNAMIC}, quantise_with_four_bit_words)
    return OnnxRater(graph, tokenizer.to_str())


def _framing(chunking: Chunking) -> TemplateProcessing:
    """Puts the special tokens and the text prefix around a text, as training did."""
    special = [(f"[{id}]", id) for id in {*chunking.prefix, *chunking.suffix}]
    template = [*(f"[{id}]" for id in chunking.prefix), "$A", *(f"[{id}]" for id in chunking.suffix)]
    return TemplateProcessing(single=template, special_tokens=special)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """The squared error of the mean over each text's tokens. The other places have NaN for a target."""
    is_text = targets.isfinite()  # [texts, tokens]
    errors = (outputs[..., 0] - targets.nan_to_num()) * is_text
    return (errors.sum(1) / is_text.sum(1).clamp(min=1)).square().mean()


def _examples(rater: EncoderRater, problem: RatingProblem) -> TokenExamples:
    chunking = rater.scorer.chunking
    windows = rater.windows(problem.texts)
    targets = [np.full(len(ids), rating, np.float32) for ids, rating in zip(windows, problem.difficulty, strict=True)]
    key = fingerprint(problem.texts, problem.difficulty.tobytes())
    return TokenExamples(chunking, windows, targets, np.nan, chunking.length, key)
