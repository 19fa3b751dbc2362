"""Fine-tune an encoder on sampled chunks of whole documents."""

import logging
from dataclasses import dataclass

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from ...data.fingerprints import fingerprint
from ...encoders.chunks import Chunking
from ...encoders.encoder import TransformerEncoder
from ...encoders.loading import freeze_lower_layers
from ...encoders.tokens import token_step
from ...errors import TalkiesError
from ...linear.calibration import smoothed_priors
from ...processes import all_gather, n_processes, process_index
from ...settings import Amount, Count, Location
from ...training.objective import Objective
from ..distillation import soft_targets
from ..problems.labels import LabelProblem
from ..protocols import EarlierRun, Run
from ..training_run import train
from .examples import SampledChunks
from .fitted import FittedEncoder, onnx_examples
from .losses import make_loss
from .network import ChunkClassifier, ExtraTargets, Head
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
        engine = TorchEngine(network.encoder.place(run.trainer.runtime), network.head)
        return FittedEncoder(tokenizer, chunking, engine, run, examples)

    def build(self, problem: LabelProblem, run: Run) -> tuple[ChunkClassifier, Tokenizer, Chunking]:
        if self.chunks_per_text < 1:
            raise TalkiesError("model.chunks_per_text must be above 0.")
        torch.manual_seed(run.seed)
        earlier = run.open_earlier(self.init_from) if self.init_from else None
        if earlier and earlier.kind != ChunkedPredictor.kind:
            raise TalkiesError(f"model.init_from needs a neural run, and {self.init_from} is {earlier.kind}.")
        source = earlier.folder / "encoder" if earlier else self.encoder
        encoder = TransformerEncoder(source, self.prefix, self.dropout, self.layers)
        tokenizer, chunking = encoder.tokenizer_and_chunking(self.chunk_length, self.max_tokens, self.max_chunks)
        if self.frozen_layers is not None:
            freeze_lower_layers(encoder.model, self.frozen_layers)

        priors = smoothed_priors(problem.truth)
        head = Head(encoder.width, len(priors), self.pooling)
        # Start at the loss's best constant answer, so that the first steps are not spent on finding it.
        if self.loss == "bce":
            head.linear.bias.data = torch.tensor(priors).float().logit()
        else:
            torch.nn.init.zeros_(head.linear.bias)
        if earlier:
            _copy_shared_labels(head, problem.labels, earlier)
        extra = None
        if problem.extra_labels and self.extra_weight:
            extra = ExtraTargets(encoder.width, problem.extra_truth, self.extra_weight)
        return ChunkClassifier(encoder, head, make_loss(self.loss, priors), extra), tokenizer, chunking

    def objective(
        self, problem: LabelProblem, run: Run, network: ChunkClassifier, tokenizer: Tokenizer, chunking: Chunking
    ) -> Objective:
        val_rows = np.array_split(np.arange(len(problem.val_texts)), n_processes())[process_index()]
        own_val_texts = problem.val_texts.select(val_rows)

        def validate(precision: str) -> dict[str, float]:
            network.encoder.precision = precision
            predictor = ChunkedPredictor(tokenizer, chunking, TorchEngine(network.encoder, network.head))
            probs_by_process = all_gather(predictor.predict(own_val_texts))
            return problem.validate(np.array([row for probs in probs_by_process for row in probs]))

        rows = problem.texts.derive(token_step(tokenizer))
        targets = soft_targets(problem, run, self.teacher, self.teacher_weight)
        if network.extra:
            targets = np.hstack([targets, problem.extra_truth])
        examples = SampledChunks(rows, targets, chunking, self.chunks_per_text, _fingerprint(problem))
        return Objective(network, network.encoder.model, examples, validate)


def _fingerprint(problem: LabelProblem) -> str:
    return fingerprint(problem.texts.digests, problem.labels, problem.truth.tobytes())


@torch.no_grad()
def _copy_shared_labels(head: Head, labels: list[str], earlier: EarlierRun) -> None:
    saved = load_file(earlier.folder / "head.safetensors")
    shared = [label for label in labels if label in earlier.labels]
    rows = [labels.index(label) for label in shared]
    saved_rows = [earlier.labels.index(label) for label in shared]
    for name, weights in head.named_parameters():
        if name in saved:
            weights[rows] = saved[name][saved_rows]
    log.info("Starting from an earlier run, which had %d of these %d labels.", len(shared), len(labels))
