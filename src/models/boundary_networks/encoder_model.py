"""Fine-tune an encoder to mark boundaries."""

from dataclasses import dataclass

import numpy as np
import torch

from ...encoders.token_scorer import TokenScorer
from ...errors import TalkiesError
from ...settings import Amount, Count, Location
from ...training.batches import token_batch
from ...training.objective import Batch, Objective, WithLoss
from ..problems.segments import SegmentProblem
from ..protocols import Run, Runtime
from ..training_run import train
from .decoding import Decoders
from .encoder_predictor import EncoderSegmenter, marked_step
from .supervision import (
    N_TARGETS,
    UNKNOWN,
    Windows,
    boundary_loss,
    count_gaps,
    draw_window,
    starting_bias,
    targets_of,
    validation_scores,
)


@dataclass
class EncoderModel:
    """`conf/model/encoder_segmenter.yaml` explains the settings."""

    encoder: Location
    init_from: Location | None
    chunk_length: Count
    dropout: Amount | None
    balance: Amount
    prefix: str = ""

    def fit(self, problem: SegmentProblem, run: Run) -> EncoderSegmenter:
        torch.manual_seed(run.seed)
        earlier = run.open_earlier(self.init_from, "segments") if self.init_from else None
        if earlier and earlier.kind != EncoderSegmenter.kind:
            raise TalkiesError(f"model.init_from needs a fine-tuned encoder, and {self.init_from} is {earlier.kind}.")
        source = earlier.folder / "encoder" if earlier else self.encoder
        scorer = TokenScorer(source, N_TARGETS, self.chunk_length, self.prefix, self.dropout)
        if earlier:
            scorer.head.load_state_dict(TokenScorer.load(earlier.folder, Runtime("cpu")).head.state_dict())
        scorer.head.bias.data = starting_bias(problem.truths)
        predictor = EncoderSegmenter(scorer, Decoders())

        def val_probs() -> list[np.ndarray]:
            return [gaps.strength for gaps in predictor.gaps(problem.val_texts)]

        def validate(precision: str) -> dict[str, float]:
            scorer.precision = precision
            return validation_scores(problem, val_probs())

        examples = _Examples(scorer, problem, self.balance)
        train(Objective(WithLoss(scorer, boundary_loss), scorer.model, examples, validate, count_gaps), run)
        scorer.place(run.trainer.runtime)
        predictor.decoders = Decoders.tuned(val_probs(), problem)
        return predictor


class _Examples:
    def __init__(self, scorer: TokenScorer, problem: SegmentProblem, balance: float) -> None:
        self.chunking = scorer.chunking
        self.truths = problem.truths
        self.rows = list(problem.texts.derive(marked_step(scorer)))
        self.windows = Windows.over(problem, (len(row["ids"]) for row in self.rows), self.chunking.body, balance)
        self.tokens_each = self.chunking.length
        self.fingerprint = self.windows.fingerprint

    def __len__(self) -> int:
        return len(self.windows.texts)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        windows = []
        targets = []
        for text, seed in zip(self.windows.texts[indices], seeds, strict=True):
            ids = self.rows[text]["ids"]
            starts = self.rows[text]["starts"]
            start, end = draw_window(len(ids), self.chunking.body, np.random.default_rng(seed))
            first, last = starts.searchsorted([start, end])
            target = np.full((end - start, N_TARGETS), UNKNOWN, np.float32)
            if last > first:
                target[starts[first:last] - start] = targets_of(self.truths[text], first, last)
            windows.append(ids[start:end])
            targets.append(target)
        return token_batch(self.chunking, windows, targets, UNKNOWN)
