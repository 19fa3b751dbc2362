"""Cut each step into passes that fit the device, and into more of them after running out of memory."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from accelerate.utils.memory import clear_device_cache

from ..encoders.devices import is_out_of_memory
from ..processes import n_processes, process_index
from .memory import pass_counts, tokens_that_fit
from .objective import Batch, Objective
from .settings import TrainerSettings

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass
class Share:
    """One process's examples of one step."""

    indices: np.ndarray
    seeds: np.ndarray
    batches: list[Batch]  # one for each pass


class Passes:
    def __init__(self, objective: Objective, settings: TrainerSettings, device: torch.device, precision: str) -> None:
        self.examples = objective.examples
        self.device = device
        self.checkpointing = settings.gradient_checkpointing
        self.counts = pass_counts(settings.accumulation, settings.batch_size, n_processes())
        self.fixed = settings.compile == "graphs"  # a replayed graph overwrites the gradients of the pass before
        if settings.accumulation == "auto" and not self.fixed:
            step_tokens = settings.batch_size // n_processes() * self.examples.tokens_each
            room = tokens_that_fit(objective, device, precision, self.checkpointing)
            self.counts = [count for count in self.counts if step_tokens / count <= room] or self.counts[-1:]

    @property
    def count(self) -> int:
        return self.counts[0]

    def shares(self, steps: Iterator[tuple[np.ndarray, np.ndarray]]) -> Iterator[Share]:
        """Each is made and pinned one step ahead, in another thread."""

        def prepare() -> Share | None:
            if (step := next(steps, None)) is None:
                return None
            indices, seeds = step
            indices = indices.reshape(n_processes(), -1)[process_index()]
            seeds = seeds.reshape(n_processes(), -1)[process_index()]
            return Share(indices, seeds, self._cut(indices, seeds))

        with ThreadPoolExecutor(1) as thread:
            coming = thread.submit(prepare)
            while share := coming.result():
                coming = thread.submit(prepare)
                yield share

    def run(self, work: Callable[[list[Batch]], Result], share: Share) -> Result:
        """Calls `work` again, on smaller passes, for as long as it runs out of memory."""
        while True:
            if len(share.batches) != self.count:
                share.batches = self._cut(share.indices, share.seeds)
            try:
                return work(share.batches)
            except (MemoryError, RuntimeError) as error:
                if not (is_out_of_memory(error) and self._shrink()):
                    raise
            clear_device_cache(garbage_collection=True)  # out here, the traceback no longer holds the activations

    def _shrink(self) -> bool:
        if self.fixed:
            return False
        if len(self.counts) > 1:
            self.counts = self.counts[1:]
            log.warning("Out of memory: going on with %d passes a step.", self.count)
        elif not self.checkpointing:
            self.checkpointing = True
            log.warning("Out of memory: going on with gradient checkpointing.")
        else:
            return False
        return True

    def _cut(self, indices: np.ndarray, seeds: np.ndarray) -> list[Batch]:
        shape = (self.count, -1)
        batches = list(map(self.examples.batch, indices.reshape(shape), seeds.reshape(shape)))
        if self.device.type != "cuda":
            return batches
        with torch.cuda.device(self.device):  # a new thread starts on GPU 0
            return [{name: tensor.pin_memory() for name, tensor in batch.items()} for batch in batches]
