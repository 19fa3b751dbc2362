"""The processes that share one run, under `accelerate launch` or as the tasks of a Slurm job."""

import os


def is_main_process() -> bool:
    """Only the first process writes anything."""
    return int(os.environ.get("RANK", "0")) == 0


def join_other_tasks() -> None:
    """Give a task that submitit started the settings that `accelerate launch` would."""
    if "SUBMITIT_EXECUTOR" in os.environ:
        from submitit import JobEnvironment, helpers

        if JobEnvironment().num_tasks > 1:
            helpers.TorchDistributedEnvironment().export(set_cuda_visible_devices=False, overwrite=True)
