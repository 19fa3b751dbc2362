"""The training loop that every neural model shares."""

import logging
from contextlib import closing, nullcontext
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from accelerate.utils import send_to_device

from ..errors import TalkiesError
from .checkpoints import Progress, load_checkpoint, save_checkpoint
from .devices import choose_accumulation, choose_device, choose_precision
from .monitor import DIVERGED, Monitor
from .objective import Objective, Schedule, micro_batches
from .settings import TrainerSettings
from .speed import attending, speed_up

log = logging.getLogger(__name__)

OUT_OF_MEMORY = (
    "Out of memory while training. Raise trainer.accumulation (the result stays the same), set "
    "trainer.gradient_checkpointing=true, or use fewer or shorter chunks."
)


def fit(objective: Objective, settings: TrainerSettings, seed: int, folder: Path) -> Progress:
    """Train, from the last checkpoint in `folder` if there is one. The network ends with its best weights."""
    accelerator = _start(settings)
    try:
        progress = _run(objective, settings, seed, folder, accelerator)
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "can't allocate memory" in str(error):
            raise TalkiesError(OUT_OF_MEMORY) from error
        raise
    accelerator.unwrap_model(objective.network, keep_fp32_wrapper=False)
    objective.network.zero_grad()
    if accelerator.is_main_process:
        load_checkpoint(folder / "checkpoints/best.safetensors", objective.network)
    return progress


def _run(
    objective: Objective, settings: TrainerSettings, seed: int, folder: Path, accelerator: Accelerator
) -> Progress:
    examples, best, last = (
        objective.examples,
        *(folder / f"checkpoints/{n}.safetensors" for n in ("best", "last")),
    )
    schedule = Schedule(len(examples), settings.batch_size, seed)
    total_steps = settings.max_steps or settings.epochs * schedule.steps_per_epoch
    accumulation = choose_accumulation(
        settings.accumulation,
        accelerator.device,
        settings.batch_size,
        accelerator.num_processes,
        examples.tokens_each,
    )
    n_tokens = total_steps * settings.batch_size * examples.tokens_each // accelerator.num_processes
    speed_up(objective.encoder, settings, accelerator.device, n_tokens, accumulation)
    objective.network.to(accelerator.device).train()
    optimizer = _adamw(objective, settings)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    progress = load_checkpoint(last, objective.network, optimizer) if last.exists() else Progress(examples.fingerprint)
    if progress.data != examples.fingerprint:
        raise TalkiesError(f"The training data has changed since {last} was written. Start a new run.")
    network, optimizer = accelerator.prepare(objective.network, optimizer)

    steps = schedule.steps(progress.step, total_steps)
    with closing(Monitor(accelerator, progress, total_steps, folder / "tensorboard")) as monitor:
        for batches in micro_batches(examples, steps, accelerator, accumulation):
            if settings.patience and progress.validations_since_best >= settings.patience:
                log.info("Stopping early: %d validations brought no gain.", settings.patience)
                break
            # Seeding each step is what lets a resumed run draw the same dropout.
            torch.manual_seed(hash((seed, progress.step, accelerator.process_index)))
            factor = settings.learning_rate_factor(progress.step, total_steps)
            for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak * factor
            for batch in batches:
                syncing = nullcontext() if batch is batches[-1] else accelerator.no_sync(network)
                with syncing, attending(objective.encoder, settings.attention):
                    loss = network(**send_to_device(batch, accelerator.device, non_blocking=True))
                    accelerator.backward(loss / len(batches))
                monitor.add(batch, loss)
            if settings.clip_norm:
                accelerator.clip_grad_norm_(network.parameters(), settings.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
            step = progress.step = progress.step + 1
            monitor.bar.update()

            validating = step == total_steps or step % (settings.validate_every * schedule.steps_per_epoch) == 0
            saving = validating or step % (settings.checkpoint_every or total_steps) == 0
            if saving or step % settings.log_every == 0:
                monitor.flush(settings.lr * factor)
            if saving:
                if not all(weights.isfinite().all() for weights in network.parameters()):
                    raise TalkiesError(DIVERGED.format(step=step, what="value of a weight"))
                improved = validating and _validate(objective, accelerator, progress, monitor)
                if accelerator.is_main_process:
                    if improved:
                        save_checkpoint(best, objective.network, progress)
                    save_checkpoint(last, objective.network, progress, optimizer)
                monitor.restart_clock()
    return progress


def _validate(objective: Objective, accelerator: Accelerator, progress: Progress, monitor: Monitor) -> bool:
    objective.network.eval()
    scores = objective.validate(accelerator)
    objective.network.train()
    monitor.validated(scores)
    improved = progress.best_score is None or scores["score"] > progress.best_score
    progress.best_score = scores["score"] if improved else progress.best_score
    progress.validations_since_best = 0 if improved else progress.validations_since_best + 1
    return improved


def _start(settings: TrainerSettings) -> Accelerator:
    AcceleratorState._reset_state(reset_partial_state=True)  # the jobs of a sweep share a process
    device = choose_device(settings.device)
    precision = choose_precision(settings.precision, device)
    accelerator = Accelerator(cpu=device.type == "cpu", mixed_precision="no" if precision == "fp32" else precision)
    log.info("Training on %d x %s in %s.", accelerator.num_processes, device.type, precision)
    return accelerator


def _adamw(objective: Objective, settings: TrainerSettings) -> torch.optim.Optimizer:
    pretrained = set(objective.encoder.parameters())
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for weights in objective.network.parameters():
        if weights.requires_grad:
            rate = settings.lr if weights in pretrained else settings.head_lr
            decay = settings.weight_decay if weights.ndim > 1 else 0.0  # not on biases and norms
            groups.setdefault((rate, decay), []).append(weights)
    return torch.optim.AdamW(
        [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()],
        fused=True,
    )
