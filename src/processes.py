"""The processes that share one run, under `accelerate launch` or as the tasks of a Slurm job."""

import os
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from .errors import TalkiesError

Value = TypeVar("Value")

_LONGEST_WAIT = timedelta(days=7)  # a process that dies closes its connection, which ends the wait at once


class OtherProcessError(TalkiesError):
    """Another process of the run failed."""


def process_index() -> int:
    return int(os.environ.get("RANK", "0"))


def n_processes() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_main_process() -> bool:
    """Only the first process writes anything."""
    return process_index() == 0


def join_other_tasks() -> None:
    """Give a task that submitit started the settings that `accelerate launch` would."""
    if "SUBMITIT_EXECUTOR" in os.environ:
        from submitit import JobEnvironment, helpers

        if JobEnvironment().num_tasks > 1:
            helpers.TorchDistributedEnvironment().export(set_cuda_visible_devices=False, overwrite=True)


def may_be_requeued() -> bool:
    """Whether a scheduler, not a person, could be running this command a second time."""
    return "SUBMITIT_EXECUTOR" in os.environ or os.environ.get("SLURM_RESTART_COUNT", "0") != "0"


def all_gather(value: Value) -> list[Value]:
    """Every process's value, once all have come here. Raises if one of them has failed.

    All waiting is done here, on the CPU. Each NCCL call comes straight after, so none meets NCCL's timeout.
    """
    if n_processes() == 1:
        return [value]
    values = _exchange(value)
    for other in values:
        if isinstance(other, OtherProcessError):
            raise other
    return values


def from_main_process(value: Value) -> Value:
    return all_gather(value)[0]


def tell_of_failure(error: Exception) -> None:
    """The others raise at their next `all_gather`, so all leave the job together."""
    if n_processes() > 1 and not isinstance(error, OtherProcessError):
        _exchange(OtherProcessError(f"Process {process_index()} failed: {error}"))


def _exchange(value: Any) -> list[Any]:
    from torch import distributed

    values: list[Any] = [None] * n_processes()
    distributed.all_gather_object(values, value, group=_cpu_group())
    return values


@cache
def _cpu_group() -> Any:
    import torch
    from torch import distributed

    if not distributed.is_initialized():
        has_nccl = distributed.is_nccl_available() and torch.cuda.is_available()
        distributed.init_process_group("cpu:gloo,cuda:nccl" if has_nccl else "gloo")
    return distributed.new_group(backend="gloo", timeout=_LONGEST_WAIT)
