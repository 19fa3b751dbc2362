"""Watch the loop: the progress bar, TensorBoard, and the check that the loss is a number."""

import logging
import math
import time
from pathlib import Path

import torch
from accelerate import Accelerator
from torch.utils.tensorboard import SummaryWriter

from ..errors import TalkiesError
from ..progress import progress as progress_bar
from .checkpoints import Progress
from .objective import Batch

log = logging.getLogger(__name__)

DIVERGED = (
    "Training diverged by step {step}: the {what} is not a finite number. Lower trainer.lr and trainer.head_lr, "
    "or set trainer.precision=fp32. No checkpoint holds the broken weights."
)


class Monitor:
    """Sums stay on the device until `flush`, since reading one makes the host wait for the GPU."""

    def __init__(self, accelerator: Accelerator, progress: Progress, total_steps: int, folder: Path) -> None:
        self.accelerator, self.progress = accelerator, progress
        self.bar = progress_bar(None, "Training", total=total_steps, initial=progress.step, unit="step")
        self.board = SummaryWriter(folder, purge_step=progress.step + 1) if accelerator.is_main_process else None
        self.loss_sum = torch.zeros((), device=accelerator.device)
        self.n_batches = self.n_tokens = 0
        self.loss = math.nan
        self.restart_clock()

    def restart_clock(self) -> None:
        self.since = time.perf_counter()

    def add(self, batch: Batch, loss: torch.Tensor) -> None:
        self.loss_sum += loss.detach()
        self.n_batches += 1
        self.n_tokens += int(batch["attention_mask"].sum()) if "attention_mask" in batch else batch["input_ids"].numel()

    def flush(self, learning_rate: float) -> None:
        mine = torch.stack([self.loss_sum / self.n_batches, self.loss_sum.new_tensor(self.n_tokens)])
        loss, tokens = self.accelerator.reduce(mine, "sum").tolist()
        self.loss, seconds = loss / self.accelerator.num_processes, time.perf_counter() - self.since
        if not math.isfinite(self.loss):
            raise TalkiesError(DIVERGED.format(step=self.progress.step, what="loss"))
        self.progress.tokens += int(tokens)
        self.progress.train_seconds += seconds
        self.bar.set_postfix_str(f"loss {self.loss:.4f}, {tokens / seconds:,.0f} tokens/s", refresh=False)
        self._write("train", {"loss": self.loss, "lr": learning_rate, "tokens_per_second": tokens / seconds})
        self.loss_sum.zero_()
        self.n_batches = self.n_tokens = 0
        self.restart_clock()

    def validated(self, scores: dict[str, float]) -> None:
        self.progress.history.append({"step": self.progress.step, "loss": self.loss, **scores})
        self._write("val", scores)
        self.bar.clear()
        shown = ", ".join(f"{name} {value:.3f}" for name, value in scores.items() if name != "score")
        log.info("Step %d of %d: loss %.4f; validation %s", self.progress.step, self.bar.total, self.loss, shown)

    def close(self) -> None:
        self.bar.close()
        if self.board:
            self.board.close()

    def _write(self, group: str, values: dict[str, float]) -> None:
        if self.board:
            for name, value in values.items():
                self.board.add_scalar(f"{group}/{name}", value, self.progress.step)
