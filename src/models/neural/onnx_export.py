"""Add ONNX models, fp32 and int8, to a saved network, and keep those that agree with torch."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch.export import Dim

from ...data.texts import Row
from ..protocols import Runtime
from .onnx_engine import HEAD_FILE, OnnxEngine
from .predictor import ONNX_FILES, load
from .torch_engine import TorchEngine

log = logging.getLogger(__name__)

TOLERANCE = {"onnx": 1e-3, "int8": 0.1}  # the largest change in any probability


def add_onnx(folder: Path, examples: Sequence[Row]) -> dict[str, float]:
    """The largest difference from torch of each backend that was kept."""
    log.info("Exporting to ONNX.")
    reference = load(folder, Runtime("cpu", "torch"))
    assert isinstance(reference.engine, TorchEngine)
    reference.chunking = replace(reference.chunking, max_chunks=4)
    examples = [
        *examples,
        {"ids": examples[0]["ids"][: reference.chunking.body // 2]},
    ]  # one that gets padded
    try:
        with _quiet():
            _write(reference.engine, folder)
    except Exception as error:  # The exporter's errors share no base, and a trained model must not be lost to one.
        log.warning("This encoder does not export to ONNX, so it will run on torch: %s", str(error)[:300])
        for file in folder.glob("*.onnx*"):
            file.unlink()
        return {}
    expected = reference.predict_tokens(examples)
    kept = {}
    for backend, name in ONNX_FILES.items():
        got = replace(reference, engine=OnnxEngine(folder, name)).predict_tokens(examples)
        if (difference := float(np.abs(got - expected).max())) <= TOLERANCE[backend]:
            kept[backend] = difference
        else:
            log.warning("Left out the %s model: it differs from torch by %.3f.", backend, difference)
            (folder / name).unlink()
    return kept


def _write(engine: TorchEngine, folder: Path) -> None:
    ids, mask = torch.ones((3, 8), dtype=torch.long), torch.ones((3, 8), dtype=torch.long)
    mask[0, -2:] = 0  # tracing a full mask would drop the masking
    any_shape = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
    graphs = [
        (engine.encoder, {"input_ids": ids, "attention_mask": mask}, any_shape, ONNX_FILES["onnx"]),
        (
            torch.nn.Sequential(engine.head, torch.nn.Sigmoid()),
            {"vectors": torch.zeros(3, engine.encoder.width)},
            {0: Dim.DYNAMIC},
            HEAD_FILE,
        ),
    ]
    for module, inputs, shape, name in graphs:
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=[shape] * len(inputs),
            verbose=False,
        )
        assert program is not None
        for node in program.model.graph.all_nodes():
            node.metadata_props.clear()  # stack traces, with this machine's paths in them
        program.save(folder / name)
    quantize_dynamic(
        folder / ONNX_FILES["onnx"],
        folder / ONNX_FILES["int8"],
        per_channel=True,
        reduce_range=True,  # full-range products overflow on CPUs without VNNI
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser report every node."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
