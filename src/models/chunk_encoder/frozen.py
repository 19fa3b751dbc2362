"""A frozen sentence-transformers encoder, with logistic regression on the mean of its chunk vectors."""

from dataclasses import dataclass

import numpy as np
import torch

from ...data.texts import Row, Step, Texts
from ...encoders.loading import weights_fingerprint
from ...encoders.prefixes import text_prefix
from ...encoders.tokenising import tokenizer_and_chunking
from ...encoders.tokens import token_step
from ...linear.logistic import fit_logistic
from ...settings import Amount, Count, Location
from ..problems.labels import LabelProblem
from ..protocols import Run
from .fitted import FittedEncoder, onnx_examples
from .network import Head, SentenceEncoder
from .torch_engine import TorchEngine


@dataclass
class _FrozenPredictor(FittedEncoder):
    """The encoder never changes, so a corpus's vectors are cached for all later runs."""

    encoder_fingerprint: str

    def embed(self, texts: Texts) -> np.ndarray:
        settings = (self.encoder_fingerprint, self.chunking, token_step(self.tokenizer).settings)
        step = Step("embedding", self._mean_vectors, {"vector": "float32[]"}, settings, parallel=False)
        return np.stack([row["vector"] for row in texts.derive(step)])

    def predict(self, texts: Texts) -> np.ndarray:
        return np.stack([self.engine.classify(vector[None]) for vector in self.embed(texts)])

    def _mean_vectors(self, texts: list[str]) -> list[Row]:
        rows = token_step(self.tokenizer).compute(texts)
        return [{"vector": vectors.mean(0)} for vectors in self.chunk_vectors(rows)]


@dataclass
class FrozenEncoder:
    encoder: Location
    chunk_length: Count
    max_tokens: Count | None
    max_chunks: Count | None
    c: Amount
    balanced: bool
    onnx: bool
    prefix: str = ""

    def fit(self, problem: LabelProblem, run: Run) -> FittedEncoder:
        encoder = SentenceEncoder(self.encoder)
        prefix = text_prefix(self.prefix, self.encoder)
        if self.prefix == "auto" and not prefix:
            prefix = encoder.model.prompts.get(encoder.model.default_prompt_name) or ""
        tokenizer, chunking = tokenizer_and_chunking(
            encoder.model.tokenizer,
            encoder.model.max_seq_length,
            self.chunk_length,
            prefix,
            self.max_tokens,
            self.max_chunks,
        )
        head = Head(encoder.width, len(problem.labels), "mean")
        engine = TorchEngine.for_inference(encoder, head, run.trainer.runtime)
        examples = onnx_examples(problem.texts, tokenizer) if self.onnx else []
        key = f"{weights_fingerprint(encoder)} {engine.precision}"
        predictor = _FrozenPredictor(tokenizer, chunking, engine, run, examples, prefix, key)

        vectors = predictor.embed(problem.texts)
        centre, spread = vectors.mean(0), vectors.std(0) + 1e-6
        slopes, bias = fit_logistic((vectors - centre) / spread, problem.truth, self.c, self.balanced)
        slopes /= spread[:, None]  # folds the standardising into the head
        head.linear.load_state_dict({"weight": torch.tensor(slopes.T), "bias": torch.tensor(bias - centre @ slopes)})
        return predictor
