"""Fine-tune an encoder on sampled chunks of whole documents."""

import logging
from dataclasses import dataclass

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from ...data.fingerprints import fingerprint
from ...encoders.chunks import Chunking
from ...encoders.loading import freeze_lower_layers
from ...encoders.tokenising import tokenizer_and_chunking
from ...encoders.tokens import token_step
from ...errors import TalkiesError
from ...processes import all_gather, n_processes, process_index
from ...settings import Amount, Count, Location
from ...training.objective import Objective
from ..problems.labels import LabelProblem
from ..protocols import EarlierRun, Run
from ..teaching import soft_targets
from ..training_run import train
from .examples import SampledChunks
from .fitted import FittedEncoder, onnx_examples
from .losses import make_loss, smoothed_shares
from .network import ChunkClassifier, ExtraTargets, Head, MeanOfTokens
from .predictor import ChunkedPredictor
from .torch_engine import TorchEngine

log = logging.getLogger(__name__)


@dataclass
class FinetunedEncoder:
    """`conf/model/finetuned.yaml` explains the settings."""

    encoder: Location
    init_from: Location | None
    chunk_length: Count
    chunks_per_text: Count
    max_tokens: Count | None
    max_chunks: Count | None
    pooling: str
    loss: str
    frozen_layers: Count | None
    dropout: Amount | None
    extra_weight: Amount
    teacher: Location | None
    teacher_weight: Amount
    onnx: bool
    layers: Count | None = None
    prefix: str = ""
    tunes_on_validation = True

    def fit(self, problem: LabelProblem, run: Run) -> FittedEncoder:
        network, tokenizer, chunking = self.build(problem, run)
        train(self.objective(problem, run, network, tokenizer, chunking), run)
        examples = onnx_examples(problem.val_texts, tokenizer) if self.onnx else []
        engine = TorchEngine.for_inference(network.encoder, network.head, run.trainer.runtime)
        return FittedEncoder(tokenizer, chunking, engine, run, examples, network.encoder.model.config.text_prefix)

    def build(self, problem: LabelProblem, run: Run) -> tuple[ChunkClassifier, Tokenizer, Chunking]:
        if self.chunks_per_text < 1:
            raise TalkiesError("model.chunks_per_text must be above 0.")
        torch.manual_seed(run.seed)
        earlier = run.open_earlier(self.init_from) if self.init_from else None
        if earlier and earlier.kind != ChunkedPredictor.kind:
            raise TalkiesError(f"model.init_from needs a neural run, and {self.init_from} is {earlier.kind}.")
        source = earlier.folder / "encoder" if earlier else self.encoder
        encoder = MeanOfTokens(source, self.dropout, self.layers, self.prefix)
        positions = getattr(encoder.model.config, "max_position_embeddings", None)
        tokenizer, chunking = tokenizer_and_chunking(
            encoder.tokenizer,
            positions,
            self.chunk_length,
            encoder.model.config.text_prefix,
            self.max_tokens,
            self.max_chunks,
        )
        if self.frozen_layers is not None:
            freeze_lower_layers(encoder.model, self.frozen_layers)

        shares = smoothed_shares(problem.truth)
        head = Head(encoder.width, len(shares), self.pooling)
        # Start at the loss's best constant answer, so that the first steps are not spent on finding it.
        head.linear.bias.data = torch.tensor(shares).float().logit() * (self.loss == "bce")
        if earlier:
            _copy_shared_labels(head, problem.labels, earlier)
        extra = None
        if problem.extra_labels and self.extra_weight:
            extra = ExtraTargets(encoder.width, problem.extra_truth, self.extra_weight)
        return ChunkClassifier(encoder, head, make_loss(self.loss, shares), extra), tokenizer, chunking

    def objective(
        self, problem: LabelProblem, run: Run, network: ChunkClassifier, tokenizer: Tokenizer, chunking: Chunking
    ) -> Objective:
        val_texts = problem.val_texts

        def validate(precision: str) -> dict[str, float]:
            shares = np.array_split(np.arange(len(val_texts)), n_processes())
            mine = val_texts.select(shares[process_index()])
            engine = TorchEngine(network.encoder, network.head, network.head.linear.weight.device, precision)
            probabilities = ChunkedPredictor(tokenizer, chunking, engine).predict(mine)
            return problem.validate(np.array([row for share in all_gather(probabilities) for row in share]))

        rows = problem.texts.derive(token_step(tokenizer))
        targets = soft_targets(problem, run, self.teacher, self.teacher_weight)
        targets = np.hstack([targets, problem.extra_truth]) if network.extra else targets
        examples = SampledChunks(rows, targets, chunking, self.chunks_per_text, _fingerprint(problem))
        return Objective(network, network.encoder.model, examples, validate)


def _fingerprint(problem: LabelProblem) -> str:
    return fingerprint(problem.texts.digests, problem.labels, problem.truth.tobytes())


@torch.no_grad()
def _copy_shared_labels(head: Head, labels: list[str], earlier: EarlierRun) -> None:
    saved = load_file(earlier.folder / "head.safetensors")
    shared = [label for label in labels if label in earlier.labels]
    here, there = [labels.index(label) for label in shared], [earlier.labels.index(label) for label in shared]
    for name, weights in head.named_parameters():
        if name in saved:
            weights[here] = saved[name][there]
    log.info("Starting from an earlier run, which had %d of these %d labels.", len(shared), len(labels))
