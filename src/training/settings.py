"""Settings of the training loop. `conf/trainer/default.yaml` explains each."""

from dataclasses import dataclass

from ..encoders.runtime import Runtime
from ..errors import TalkiesError, check_choice
from ..settings import Amount, Count

_COUNTS = ("epochs", "batch_size", "validate_every", "log_every")
_OPTIONAL_COUNTS = ("max_steps", "patience", "checkpoint_every", "lora_rank")


@dataclass(frozen=True)
class TrainerSettings:
    epochs: Count
    max_steps: Count | None
    batch_size: Count
    accumulation: Count | str
    lr: Amount
    head_lr: Amount
    weight_decay: Amount
    warmup: Amount
    clip_norm: Amount | None
    device: str
    precision: str
    compile: bool | str
    gradient_checkpointing: bool
    patience: Count | None
    validate_every: Count
    checkpoint_every: Count | None
    log_every: Count
    attention: str | None = None
    lora_rank: Count | None = None
    lora_lr: Amount = 5e-4
    tracker: str = "tensorboard"

    def __post_init__(self) -> None:
        check_choice("trainer.device", self.device, ["auto", "cpu", "cuda", "mps"])
        check_choice("trainer.precision", self.precision, ["auto", "fp32", "bf16", "fp16"])
        check_choice("trainer.compile", self.compile, ["auto", True, False, "graphs"])
        check_choice("trainer.tracker", self.tracker, ["tensorboard", "mlflow", "wandb"])
        counts = {name: getattr(self, name) for name in _COUNTS}
        counts |= {name: getattr(self, name) for name in _OPTIONAL_COUNTS if getattr(self, name) is not None}
        if self.accumulation != "auto":
            counts["accumulation"] = self.accumulation
        for name, value in counts.items():
            if not (isinstance(value, int) and value > 0):
                raise TalkiesError(f"trainer.{name} must be a whole number above 0, not {value!r}.")
        if self.warmup > 1:
            raise TalkiesError(f"trainer.warmup is a share of the steps, from 0 to 1, not {self.warmup:g}.")

    @property
    def runtime(self) -> Runtime:
        return Runtime(self.device, precision=self.precision)

    def learning_rate_factor(self, step: int, total_steps: int) -> float:
        """Linear warm-up, then linear decay."""
        warmup_steps = round(self.warmup * total_steps)
        return min((step + 1) / (warmup_steps + 1), (total_steps - step) / max(total_steps - warmup_steps, 1))
