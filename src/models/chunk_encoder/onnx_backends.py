"""Add ONNX models, fp32 and int8, to a saved network, and keep those that agree with torch."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.export import Dim
from transformers import PreTrainedModel

from ...data.texts import Row
from ...encoders.onnx_export import quantise_by_block, quantise_matrices, quiet, write_graph
from ..protocols import Runtime
from .onnx_engine import ENCODER_FILES, HEAD_FILE, OnnxEngine
from .predictor import load
from .torch_engine import TorchEngine

log = logging.getLogger(__name__)

TOLERANCE = {"onnx": 1e-3, "int8": 0.1}  # the largest change in any probability


def add_onnx(folder: Path, examples: Sequence[Row], calibration: tuple[float, float]) -> dict[str, float]:
    """The largest difference from torch of each backend that was kept."""
    log.info("Exporting to ONNX.")
    reference = load(folder, Runtime("cpu", "torch"))
    assert isinstance(reference.engine, TorchEngine)
    reference.chunking = replace(reference.chunking, max_chunks=4)
    short_example = {"ids": examples[0]["ids"][: reference.chunking.body // 2]}  # it gets padded
    examples = [*examples, short_example]
    expected = reference.predict_tokens(examples)

    def difference(backend: str) -> float:
        probs = replace(reference, engine=OnnxEngine(folder, backend)).predict_tokens(examples)
        return float(np.abs(probs - expected).max())

    differences = dict.fromkeys(ENCODER_FILES, math.inf)
    try:
        with quiet():
            _write(reference.engine, calibration, folder)
            differences["onnx"] = difference("onnx")
            for quantise in (quantise_matrices, quantise_by_block):
                quantise(folder / ENCODER_FILES["onnx"], folder / ENCODER_FILES["int8"])
                differences["int8"] = difference("int8")
                if differences["int8"] <= TOLERANCE["int8"] / 2:
                    break
    except Exception as error:  # The exporter's errors share no base, and a trained model must not be lost to one.
        log.warning("The ONNX export failed: %s", str(error)[:300])
    kept = {backend: found for backend, found in differences.items() if found <= TOLERANCE[backend]}
    for backend in differences.keys() - kept.keys():
        log.warning("Left out the %s model: it differs from torch by %.3f.", backend, differences[backend])
        (folder / ENCODER_FILES[backend]).unlink(missing_ok=True)
    return kept


class _WholeFilm(torch.nn.Module):
    """All of a document's chunks -> its calibrated probabilities [labels], and the chunks' vectors."""

    def __init__(self, engine: TorchEngine, calibration: tuple[float, float]) -> None:
        super().__init__()
        self.encoder = engine.encoder
        self.head = engine.head
        self.slope, self.offset = calibration

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        vectors = self.encoder(input_ids, attention_mask)
        return (self.slope * self.head(vectors) + self.offset).sigmoid(), vectors


def _write(engine: TorchEngine, calibration: tuple[float, float], folder: Path) -> None:
    for module in engine.encoder.modules():
        if isinstance(module, PreTrainedModel):  # the fused kernel becomes a graph that checks every weight for NaN
            module.set_attn_implementation("eager")
    ids = torch.ones((3, 8), dtype=torch.long)
    mask = torch.ones((3, 8), dtype=torch.long)
    mask[0, -2:] = 0  # tracing a full mask would drop the masking
    write_graph(
        _WholeFilm(engine, calibration),
        {"input_ids": ids, "attention_mask": mask},
        {0: Dim.DYNAMIC, 1: Dim.DYNAMIC},
        folder / ENCODER_FILES["onnx"],
        ["probabilities", "vectors"],
    )
    # talkies encodes in batches, which need not end where a document does, so it applies the head apart.
    head = torch.nn.Sequential(engine.head, torch.nn.Sigmoid())
    write_graph(head, {"vectors": torch.zeros(3, engine.encoder.width)}, {0: Dim.DYNAMIC}, folder / HEAD_FILE)
