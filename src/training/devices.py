"""Choose the device, the precision and whether to compile."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..errors import TalkiesError

AUTOCAST_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}

# Compiling saves a quarter to a third of a GPU's time, and takes tens of seconds. This is about a minute's work.
_OPERATIONS_THAT_REPAY_COMPILING = 5e15
_CPU_PASS_TOKENS = 6144


def choose_device(wanted: str) -> torch.device:
    if wanted == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(wanted)
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        reason = str(error).splitlines()[0][:120]
        raise TalkiesError(f"The device {wanted!r} cannot be used: {reason}. Choose cpu or auto.") from error
    return device


def choose_precision(wanted: str, device: torch.device) -> str:
    """bf16 wherever the hardware has it; emulated, it is slower than fp32."""
    if wanted == "fp16" and device.type == "cpu":
        raise TalkiesError("fp16 needs a GPU. On a CPU choose bf16, fp32 or auto.")
    if wanted != "auto":
        return wanted
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"


@contextmanager
def inferring(device: torch.device, precision: str = "auto") -> Iterator[None]:
    precision = choose_precision(precision, device)
    autocast = torch.autocast(device.type, AUTOCAST_TYPES.get(precision), precision != "fp32")
    # Shapes vary here, and layers that were compiled for training would compile again for each.
    with torch.inference_mode(), autocast, torch.compiler.set_stance("force_eager"):
        yield


def batch_tokens(device: torch.device) -> int:
    """For predicting. On a CPU the activations should stay in its cache."""
    return 2048 if device.type == "cpu" else 32_768


def should_compile(wanted: bool | str, device: torch.device, n_weights: int, n_tokens: int) -> bool:
    if wanted != "auto":
        return bool(wanted)
    if device.type != "cuda" or 6 * n_weights * n_tokens < _OPERATIONS_THAT_REPAY_COMPILING:
        return False
    from torch.utils._triton import has_triton

    return has_triton()


def choose_accumulation(
    wanted: int | str, device: torch.device, batch_size: int, processes: int, tokens_each: int
) -> int:
    """Passes in each step. A CPU is faster with small ones, whose activations stay in its cache."""
    even = [n for n in range(1, batch_size + 1) if batch_size % (n * processes) == 0]
    if not even or wanted not in ("auto", *even):
        raise TalkiesError(
            f"trainer.batch_size ({batch_size}) must divide evenly among {processes} process(es) "
            f"and trainer.accumulation ({wanted})."
        )
    if wanted != "auto" or device.type != "cpu":
        return 1 if wanted == "auto" else int(wanted)
    return next((n for n in even if batch_size // (n * processes) * tokens_each <= _CPU_PASS_TOKENS), even[-1])
