"""Find out why the installed torch cannot use a machine's NVIDIA card, and what to install."""

import os
import re
import subprocess
import warnings

import torch

_SELECTOR = "https://pytorch.org/get-started/locally"


def card_fault(device: torch.device) -> str | None:
    """For a card that torch sees. Allocating works even where torch has no kernels for it, so this runs one."""
    try:
        built_for = [int(number) for arch in torch.cuda.get_arch_list() for number in re.findall(r"sm_(\d+)", arch)]
        if built_for:
            major, minor = torch.cuda.get_device_capability(device)
            if 10 * major + minor < min(built_for):
                return (
                    f"The GPU has compute capability {major}.{minor}, and {_build()} needs {min(built_for) / 10} "
                    f"or more. Install the CUDA 12.6 build, which has kernels for older cards: {_install('cu126')}"
                )
        torch.ones(2, device=device).sum().item()
    except (RuntimeError, AssertionError) as error:
        if "out of memory" in str(error):
            return "The GPU has no free memory. Choose another with CUDA_VISIBLE_DEVICES."
        return _advice(str(error).strip().splitlines()[0][:200])
    return None


def driver_fault() -> str | None:
    """For a machine on which torch sees no card. None if there is none, or if the user has hidden them all."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in {"", "-1"}:
        return None
    with warnings.catch_warnings(record=True, action="always") as caught:
        torch.cuda.is_available()
    if caught:
        return _advice(str(caught[0].message).strip().splitlines()[0][:200])
    if card := _card_and_driver():
        return _advice(f"it does not see the {card}")
    return None


def _card_and_driver() -> str | None:
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    try:
        cards = subprocess.run(query, capture_output=True, text=True, check=True, timeout=20).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return cards.partition("\n")[0].replace(", ", " with driver ")


def _advice(reason: str) -> str:
    if torch.version.cuda is None and torch.version.hip is None:
        remedy = f"Install a CUDA build, such as: {_install('cu126')}"
    else:
        remedy = (
            f"Update the NVIDIA driver, or install the build for this card and driver, such as: {_install('cu126')}"
        )
    return f"{_build()} cannot use the GPU: {reason.rstrip('.')}. {remedy} (see {_SELECTOR})"


def _build() -> str:
    return f"torch {torch.__version__}"


def _install(cuda: str) -> str:
    release = torch.__version__.partition("+")[0]
    return f"pip install --force-reinstall torch=={release} --index-url https://download.pytorch.org/whl/{cuda}"
