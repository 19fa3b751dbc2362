"""Send a network through the shared loop, on behalf of a run."""

from ..training import loop
from ..training.checkpoints import load_checkpoint
from ..training.lora import adapted
from ..training.objective import Objective
from .protocols import Run


def train(objective: Objective, run: Run) -> None:
    """The network ends with its best weights, or with those of the run's checkpoint."""
    with adapted(objective.encoder, run.trainer.lora_rank, run.seed):
        if run.checkpoint:
            progress = load_checkpoint(run.checkpoint, objective.network, data=objective.examples.fingerprint)
        else:
            progress = loop.fit(objective, run.trainer, run.seed, run.folder, run.tracker)
    run.notes["training"] = {
        "steps": progress.step,
        "tokens": progress.tokens,
        "seconds": progress.train_seconds,
        "tokens_per_second": progress.tokens / progress.train_seconds,
        "history": progress.history,
    }
