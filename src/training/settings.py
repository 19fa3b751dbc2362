"""Settings of the training loop. `conf/trainer/default.yaml` explains each."""

from dataclasses import dataclass

from ..errors import TalkiesError, check_choice


@dataclass(frozen=True)
class TrainerSettings:
    epochs: int
    max_steps: int | None
    batch_size: int
    accumulation: int | str
    lr: float
    head_lr: float
    weight_decay: float
    warmup: float
    clip_norm: float | None
    device: str
    precision: str
    compile: bool | str
    gradient_checkpointing: bool
    patience: int | None
    validate_every: int
    checkpoint_every: int | None
    log_every: int
    attention: str | None = None

    def __post_init__(self) -> None:
        check_choice("trainer.device", self.device, ["auto", "cpu", "cuda"])
        check_choice("trainer.precision", self.precision, ["auto", "fp32", "bf16", "fp16"])
        check_choice("trainer.compile", self.compile, ["auto", True, False, "graphs"])
        unset = {"max_steps": None, "patience": None, "checkpoint_every": None, "accumulation": "auto"}
        for name in ("epochs", "batch_size", "validate_every", "log_every", *unset):
            value = getattr(self, name)
            if not (isinstance(value, int) and value > 0) and value != unset.get(name, 1):
                raise TalkiesError(f"trainer.{name} must be a whole number above 0, not {value!r}.")

    def learning_rate_factor(self, step: int, total_steps: int) -> float:
        """Linear warm-up, then linear decay."""
        warmup_steps = round(self.warmup * total_steps)
        return min((step + 1) / (warmup_steps + 1), (total_steps - step) / max(total_steps - warmup_steps, 1))
