"""What a model hands to the loop."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from accelerate import Accelerator

Batch = dict[str, torch.Tensor]


class Examples(Protocol):
    tokens_each: int  # roughly
    fingerprint: str

    def __len__(self) -> int: ...

    def batch(self, indices: np.ndarray, seeds: np.ndarray) -> Batch:
        """The network's arguments, `input_ids` among them. An example's randomness comes from its seed."""


@dataclass
class Objective:
    network: torch.nn.Module  # called with a batch, returns its mean loss
    encoder: torch.nn.Module  # the pretrained part of it, which learns at `lr`; the rest has `head_lr`
    examples: Examples
    validate: Callable[[Accelerator], dict[str, float]]  # `score` is the one to maximise


@dataclass(frozen=True)
class Schedule:
    """Which examples each step sees. It depends on the seed alone, not on how many processes share it."""

    n_examples: int
    batch_size: int
    seed: int

    @property
    def steps_per_epoch(self) -> int:
        return -(-self.n_examples // self.batch_size)

    def steps(self, first: int, end: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Indices and seeds. An epoch's last batch is filled from its first, so that shapes never change."""
        shape = (self.steps_per_epoch, self.batch_size)
        for step in range(first, end):
            epoch, place = divmod(step, self.steps_per_epoch)
            if place == 0 or step == first:
                random = np.random.default_rng([self.seed, epoch])
                order, seeds = (
                    np.resize(random.permutation(self.n_examples), shape),
                    random.integers(2**62, size=shape),
                )
            yield order[place], seeds[place]


def micro_batches(
    examples: Examples,
    steps: Iterator[tuple[np.ndarray, np.ndarray]],
    accelerator: Accelerator,
    accumulation: int,
) -> Iterator[list[Batch]]:
    """This process's share of each step, made and pinned one step ahead in another thread."""

    def prepare() -> list[Batch]:
        if (step := next(steps, None)) is None:
            return []
        mine = (part.reshape(accelerator.num_processes, accumulation, -1)[accelerator.process_index] for part in step)
        batches = list(map(examples.batch, *mine))
        if accelerator.device.type != "cuda":
            return batches
        with torch.cuda.device(accelerator.device):  # a new thread starts on GPU 0
            return [{name: tensor.pin_memory() for name, tensor in batch.items()} for batch in batches]

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(prepare)
        while batches := coming.result():
            coming = thread.submit(prepare)
            yield batches
