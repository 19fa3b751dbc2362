"""Run the network with torch, and keep it in an export."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from ...encoders.chunks import Stacked
from ...encoders.devices import apply_to_batch, batch_tokens, choose_device, choose_precision, inferring
from ...encoders.runtime import Runtime
from .network import Head, MeanOfTokens, SentenceEncoder

_ENCODERS = {encoder.library: encoder for encoder in (MeanOfTokens, SentenceEncoder)}


@dataclass
class TorchEngine:
    encoder: MeanOfTokens | SentenceEncoder
    head: Head
    device: torch.device
    precision: str

    def __post_init__(self) -> None:
        self.batch_tokens = batch_tokens(self.device)
        self.encoder.to(self.device).eval()
        self.head.to(self.device)

    @classmethod
    def for_inference(cls, encoder: MeanOfTokens | SentenceEncoder, head: Head, runtime: Runtime) -> "TorchEngine":
        """Unless told otherwise a CPU stays in fp32, so that scores do not depend on which CPU it is."""
        device = choose_device(runtime.device)
        if runtime.precision == "auto" and device.type == "cpu":
            return cls(encoder, head, device, "fp32")
        return cls(encoder, head, device, choose_precision(runtime.precision, device))

    def encode(self, batches: Iterable[Stacked]) -> np.ndarray:
        """Nothing is read back until the end, so a GPU works on one batch while the next is made."""
        with inferring(self.device, self.precision):
            vectors = [apply_to_batch(self.encoder, batch, self.device) for batch in batches]
            return torch.cat(vectors).cpu().numpy()

    @torch.inference_mode()
    def classify(self, vectors: np.ndarray) -> np.ndarray:
        return self.head(torch.tensor(vectors, device=self.device)).sigmoid().cpu().numpy()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        save_file(self.head.state_dict(), folder / "head.safetensors")
        (folder / "network.json").write_text(
            json.dumps({"library": self.encoder.library, "pooling": self.head.pooling})
        )

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "TorchEngine":
        network = json.loads((folder / "network.json").read_text())
        encoder = _ENCODERS[network["library"]](folder / "encoder")
        weights = load_file(folder / "head.safetensors")
        head = Head(encoder.width, len(weights["linear.bias"]), network["pooling"])
        head.load_state_dict(weights)
        return cls.for_inference(encoder, head, runtime)
