"""Checkpoints: one safetensors file each, so that a rename replaces it whole."""

import json
import logging
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from ..atomic import atomic_path
from ..errors import TalkiesError, check_format

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
# Where older checkpoints have a token scorer's encoder, and a contrastively tuned one.
_MOVED_WEIGHTS = {"network.encoder.": "network.model.", "encoder.": "encoder.model."}


@dataclass
class Progress:
    """With the weights and the optimiser, all that training depends on: randomness is seeded by the step."""

    data: str  # fingerprint of the training texts and targets
    step: int = 0
    tokens: int = 0
    train_seconds: float = 0.0
    best_score: float | None = None
    validations_since_best: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


def save_checkpoint(
    path: Path,
    network: torch.nn.Module,
    progress: Progress,
    optimizer: torch.optim.Optimizer | None = None,
    scaler: torch.amp.GradScaler | None = None,
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    if optimizer:
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in state.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "progress": json.dumps(asdict(progress))}
    if scaler:
        metadata["scaler"] = json.dumps(scaler.state_dict())
    with atomic_path(path) as partial:
        save_file(_untied(tensors), partial, metadata)


def _untied(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """safetensors refuses two names for the same memory, as T5's embeddings have."""
    untied = {}
    seen = set()
    for name, tensor in tensors.items():
        address = tensor.untyped_storage().data_ptr()
        untied[name] = (tensor.clone() if address in seen else tensor).cpu().contiguous()
        seen.add(address)
    return untied


def load_checkpoint(
    path: Path,
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer | None = None,
    scaler: torch.amp.GradScaler | None = None,
    data: str | None = None,
) -> Progress:
    """With `data`, the checkpoint must have been trained on the data of that fingerprint."""
    weights: dict[str, torch.Tensor] = {}
    moments: dict[int, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if "progress" not in metadata:
                raise TalkiesError(f"{path} is not a checkpoint of talkies.")
            check_format(path, int(metadata["format_version"]), FORMAT_VERSION)
            for key in file.keys():  # noqa: SIM118 (the file is not a dict)
                part, *index, name = key.split("/")
                if part == "network":
                    weights[name] = file.get_tensor(key)
                elif optimizer:
                    moments.setdefault(int(index[0]), {})[name] = file.get_tensor(key).clone()
        network.load_state_dict(_renamed(weights, network))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise TalkiesError(f"Cannot load the checkpoint {path}: {str(error)[:300]}") from error
    if optimizer:
        optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    if scaler and "scaler" in metadata:
        scaler.load_state_dict(json.loads(metadata["scaler"]))
    progress = Progress(**json.loads(metadata["progress"]))
    if data and progress.data != data:
        if int(metadata["format_version"]) > 1:
            raise TalkiesError(f"The training data has changed since {path} was written. Start a new run.")
        # Its talkies garbled some files that are now read rightly, so the same corpus can have another fingerprint.
        log.warning("The texts differ from those that an older talkies read for %s. Going on with today's.", path)
        progress.data = data
    return progress


def _renamed(weights: dict[str, torch.Tensor], network: torch.nn.Module) -> dict[str, torch.Tensor]:
    names = set(network.state_dict())
    for old, new in _MOVED_WEIGHTS.items():
        renamed = {re.sub(f"^{re.escape(old)}", new, name): tensor for name, tensor in weights.items()}
        if renamed.keys() == names:
            return renamed
    return weights
