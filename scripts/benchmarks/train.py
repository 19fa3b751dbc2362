"""Our loop against Hugging Face's Trainer: the same network, weights, precision and batches."""

import math
import os
import tempfile
import time
import traceback
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
from accelerate.state import AcceleratorState
from talkies.training import devices, loop
from talkies.training.encoders import count_weights, layers_of
from talkies.training.objective import Batch, Objective, Schedule
from torch.optim.optimizer import register_optimizer_step_post_hook
from transformers import PrinterCallback, Trainer, TrainingArguments

from .experiments import Experiment
from .hardware import DEVICE, HAS_GPU, WHERE

WARM_UP_STEPS = 10
ROUNDS = 2


class ReturnsLoss(torch.nn.Module):
    """Our network, answering as Trainer expects."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, input_ids: torch.Tensor, targets: torch.Tensor, attention_mask: torch.Tensor | None = None
    ) -> Batch:
        return {"loss": self.network(input_ids, targets, attention_mask)}


def run(options: Namespace) -> None:
    experiment = Experiment.named(options.experiment or ("genre_modernbert" if HAS_GPU else "genre_tiny"), options.data)
    device, settings = DEVICE, experiment.run.trainer
    precision, n_steps = devices.choose_precision(settings.precision, device), WARM_UP_STEPS + options.steps

    def fresh_objective() -> Objective:
        return replace(experiment.objective(), validate=lambda _: {"score": 0.0})

    sample = fresh_objective()
    examples = sample.examples
    steps = list(Schedule(len(examples), settings.batch_size, 0).steps(0, n_steps))
    tokens = sum(examples.batch(*step)["input_ids"].numel() for step in steps[WARM_UP_STEPS:])
    passes = devices.choose_accumulation(settings.accumulation, device, settings.batch_size, 1, examples.tokens_each)
    # Compile if a whole run on the benchmark's 2,500 training films would.
    whole_run = 2500 * settings.epochs * examples.tokens_each
    compiled = devices.should_compile(settings.compile, device, count_weights(layers_of(sample.encoder)), whole_run)

    def ours(**changes: object) -> Callable[[Objective, str], object]:
        timed_run = replace(settings, max_steps=n_steps, validate_every=n_steps, **changes)
        return lambda objective, folder: loop.fit(objective, timed_run, 0, Path(folder))

    def trainer(accumulation: int = 1, compile: bool = False) -> Callable[[Objective, str], None]:
        def train(objective: Objective, folder: str) -> None:
            AcceleratorState._reset_state(reset_partial_state=True)
            parts = [zip(*(array.reshape(accumulation, -1) for array in step), strict=True) for step in steps]
            arguments = TrainingArguments(
                folder,
                per_device_train_batch_size=1,  # an item is a ready-made batch
                gradient_accumulation_steps=accumulation,
                max_steps=n_steps,
                learning_rate=settings.lr,
                optim="adamw_torch_fused",
                bf16=precision == "bf16",
                fp16=precision == "fp16",
                use_cpu=device.type == "cpu",
                torch_compile=compile,
                dataloader_pin_memory=device.type == "cuda",
                remove_unused_columns=False,
                logging_nan_inf_filter=False,  # it waits for the GPU at every step
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
            )
            batches = [examples.batch(*part) for step in parts for part in step]
            peer = Trainer(ReturnsLoss(objective.network), arguments, lambda items: items[0], batches)
            peer.remove_callback(PrinterCallback)
            peer.train()

        return train

    racers = {"talkies" + ", compiled" * compiled: ours(compile=compiled), "Trainer": trainer()}
    if passes > 1:
        racers[f"Trainer, steps cut into {passes} passes as ours are"] = trainer(accumulation=passes)
    if device.type == "cuda":
        racers["Trainer, compiled"] = trainer(compile=True)
        racers["talkies, compile=graphs"] = ours(compile="graphs")
        racers["talkies, attention=flex_attention"] = ours(compile=True, attention="flex_attention")
        racers["talkies, both"] = ours(compile="graphs", attention="flex_attention")
    results = [
        {name: _time_steps(train, fresh_objective(), n_steps) for name, train in racers.items()} for _ in range(ROUNDS)
    ]

    print(
        f"\nTraining {experiment.cfg.model.encoder} on {WHERE} in {precision}, {options.steps} steps (best of {ROUNDS})"
    )
    best = {name: min(result[name][1] for result in results) for name in racers}
    for name, seconds in best.items():
        ratio, warm_up = seconds / next(iter(best.values())), results[0][name][0]
        print(
            f"  {name:<44}{tokens / seconds:9,.0f} tokens/s  {ratio:.2f}x the first's time; {warm_up:.0f} s to warm up"
        )


def _time_steps(train: Callable[[Objective, str], object], objective: Objective, n_steps: int) -> tuple[float, float]:
    """Seconds until warm, and from then to the last step. Both loops are timed by their optimiser's steps."""
    times = [time.perf_counter()]

    def stepped(*_: object) -> None:
        if torch.cuda.is_available() and len(times) in (WARM_UP_STEPS, n_steps):
            torch.cuda.synchronize()
        times.append(time.perf_counter())

    # Trainer leaves some of its settings in the environment, where the next racer would find them.
    with register_optimizer_step_post_hook(stepped), patch.dict(os.environ), tempfile.TemporaryDirectory() as folder:
        try:
            train(objective, folder)
        except Exception:  # a kernel that this GPU lacks must not cost the other racers their figures
            traceback.print_exc()
            return math.inf, math.inf
    return times[WARM_UP_STEPS] - times[0], times[n_steps] - times[WARM_UP_STEPS]
