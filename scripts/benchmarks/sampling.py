"""Training on a few sampled chunks of each film, against every chunk in each step, as BELT trains."""

import tempfile
import time
from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from talkies.models.chunk_encoder.examples import SampledChunks
from talkies.training import loop
from talkies.training.batches import as_batch
from talkies.training.objective import Batch, Objective
from talkies.training.settings import TrainerSettings

from .experiments import Experiment
from .hardware import HAS_GPU, WHERE

CPU_FILMS = 520  # with all films the peer takes hours on a CPU
CPU_EPOCHS = 5


@dataclass
class EveryChunk:
    sampled: SampledChunks
    tokens_each: int
    fingerprint = ""

    def __len__(self) -> int:
        return len(self.sampled)

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        """One film a pass, so that nothing is padded."""
        [film] = indices
        chunking = replace(self.sampled.chunking, max_chunks=None)  # that is for validation
        windows = chunking.covering(self.sampled.documents[film])
        return as_batch(**chunking.stack(windows), targets=self.sampled.targets[indices])


def run(options: Namespace) -> None:
    name = options.experiment or ("genre_modernbert" if HAS_GPU else "genre_tiny")
    overrides = ["trainer.validate_every=1", "trainer.patience=null", "trainer.compile=false"]
    overrides += [] if HAS_GPU else [f"trainer.epochs={CPU_EPOCHS}", "model.max_chunks=48"]
    experiment = Experiment.named(name, options.data, *overrides, most_films=None if HAS_GPU else CPU_FILMS)
    settings = experiment.run.trainer
    peer = experiment.objective()
    peer.examples = EveryChunk(peer.examples, int(np.median(list(map(len, peer.examples.documents)))))
    curves = {
        # Its epochs are far shorter, so it gets half as many again.
        "talkies": _curve(experiment.objective(), replace(settings, epochs=round(1.5 * settings.epochs))),
        "every chunk": _curve(peer, replace(settings, accumulation=settings.batch_size)),
    }
    goal = min(max(score for _, score in curve) for curve in curves.values())
    needed = {name: next(seconds for seconds, score in curve if score >= goal) for name, curve in curves.items()}
    print(
        f"\nTraining {name} on {len(peer.examples):,} films on {WHERE} to validation mAP {goal:.3f}, which both reach"
    )
    for name, curve in curves.items():
        print(f"  {name:<44}{needed[name]:6.0f} s  {needed[name] / needed['talkies']:.2f}x the first")
        print("    " + ", ".join(f"{score:.3f} at {seconds:.0f} s" for seconds, score in curve), flush=True)


def _curve(objective: Objective, settings: TrainerSettings) -> list[tuple[float, float]]:
    """Seconds of training so far, without those of validating, and the mAP after each epoch."""
    curve = []
    started = time.perf_counter()

    def validate(precision: str) -> dict[str, float]:
        nonlocal started
        stopped = time.perf_counter()
        scores = objective.validate(precision)
        curve.append((stopped - started, scores["map"]))
        started += time.perf_counter() - stopped
        return scores

    with tempfile.TemporaryDirectory() as folder:
        loop.fit(replace(objective, validate=validate), settings, 0, Path(folder), None)
    return curve
