"""Into how many passes a step must be cut to fit the device."""

import torch

from ..errors import TalkiesError
from .objective import Objective

_CPU_PASS_TOKENS = 6144  # activations stay in the cache, which is faster
_ACTIVATION_MARGIN = 2  # norms, gates and attention keep about half as much again; the rest is for fragmentation


def pass_counts(accumulation: int | str, batch_size: int, processes: int) -> list[int]:
    """The numbers of passes that may be tried, fewest first. Each divides the batch, so that shapes stay the same."""
    even = [n for n in range(1, batch_size + 1) if batch_size % (n * processes) == 0]
    if not even or accumulation not in ("auto", *even):
        raise TalkiesError(
            f"trainer.batch_size ({batch_size}) must divide evenly among {processes} process(es) "
            f"and trainer.accumulation ({accumulation})."
        )
    return even if accumulation == "auto" else [n for n in even if n >= int(accumulation)]


def tokens_that_fit(objective: Objective, device: torch.device, precision: str, checkpointing: bool) -> float:
    """In one pass. Ask when the weights are on the device, and the optimiser's state is not."""
    if device.type == "cpu":
        # A contrastive step that is cut runs forward twice, which costs more than the cache saves.
        return float("inf") if objective.contrastive_loss else _CPU_PASS_TOKENS
    free = free_bytes(device)
    per_token = activation_bytes(objective.network, precision)
    if free is None or not per_token or checkpointing:
        return float("inf")  # running out will tell
    return (free - state_bytes(objective.network, precision)) / per_token


def free_bytes(device: torch.device) -> int | None:
    """None where the driver does not say."""
    try:
        if device.type == "mps":
            return torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory()
        torch.cuda.empty_cache()
        return torch.cuda.mem_get_info()[0]  # of this process's GPU
    except (RuntimeError, AssertionError, AttributeError):
        return None


def activation_bytes(network: torch.nn.Module, precision: str) -> int:
    """What the backward pass keeps for each token: margin * bytes of a number * sum over Linear layers (in + out)."""
    linears = (module for module in network.modules() if isinstance(module, torch.nn.Linear))
    features = sum(linear.in_features + linear.out_features for linear in linears)
    return _ACTIVATION_MARGIN * (4 if precision == "fp32" else 2) * features


def state_bytes(network: torch.nn.Module, precision: str) -> int:
    """A gradient and Adam's two moments for each trained weight, and autocast's copy of every weight."""
    copy = 0 if precision == "fp32" else 2
    return sum(weights.numel() * (12 * weights.requires_grad + copy) for weights in network.parameters())
