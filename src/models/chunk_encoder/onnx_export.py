"""Add ONNX models, fp32 and int8, to a saved network, and keep those that agree with torch."""

import logging
import math
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch.export import Dim
from transformers import PreTrainedModel

from ...data.texts import Row
from ...errors import TalkiesError
from ..protocols import Runtime
from .onnx_engine import HEAD_FILE, OnnxEngine
from .predictor import ONNX_FILES, load
from .torch_engine import TorchEngine

log = logging.getLogger(__name__)

TOLERANCE = {"onnx": 1e-3, "int8": 0.1}  # the largest change in any probability


def add_onnx(folder: Path, examples: Sequence[Row], calibration: tuple[float, float]) -> dict[str, float]:
    """The largest difference from torch of each backend that was kept."""
    log.info("Exporting to ONNX.")
    reference = load(folder, Runtime("cpu", "torch"))
    assert isinstance(reference.engine, TorchEngine)
    reference.chunking = replace(reference.chunking, max_chunks=4)
    examples = [
        *examples,
        {"ids": examples[0]["ids"][: reference.chunking.body // 2]},
    ]  # one that gets padded
    expected = reference.predict_tokens(examples)
    fp32, int8 = (folder / name for name in ONNX_FILES.values())

    def difference(file: Path) -> float:
        got = replace(reference, engine=OnnxEngine(folder, file.name)).predict_tokens(examples)
        return float(np.abs(got - expected).max())

    differences = dict.fromkeys(ONNX_FILES, math.inf)
    try:
        with _quiet():
            _write(reference.engine, calibration, folder)
            differences["onnx"] = difference(fp32)
            for quantise in (_quantise_matrices, _quantise_by_block):
                quantise(fp32, int8)
                differences["int8"] = difference(int8)
                if differences["int8"] <= TOLERANCE["int8"] / 2:
                    break
    except Exception as error:  # The exporter's errors share no base, and a trained model must not be lost to one.
        log.warning("The ONNX export failed: %s", str(error)[:300])
    kept = {backend: found for backend, found in differences.items() if found <= TOLERANCE[backend]}
    for backend in differences.keys() - kept.keys():
        log.warning("Left out the %s model: it differs from torch by %.3f.", backend, differences[backend])
        (folder / ONNX_FILES[backend]).unlink(missing_ok=True)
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
    _write_graph(
        _WholeFilm(engine, calibration).eval(),
        {"input_ids": ids, "attention_mask": mask},
        {0: Dim.DYNAMIC, 1: Dim.DYNAMIC},
        folder / ONNX_FILES["onnx"],
        ["probabilities", "vectors"],
    )
    # talkies encodes in batches, which need not end where a document does, so it applies the head apart.
    head = torch.nn.Sequential(engine.head, torch.nn.Sigmoid()).eval()
    _write_graph(head, {"vectors": torch.zeros(3, engine.encoder.width)}, {0: Dim.DYNAMIC}, folder / HEAD_FILE)


def _write_graph(
    module: torch.nn.Module,
    inputs: dict[str, torch.Tensor],
    shape: dict[int, Any],
    path: Path,
    outputs: list[str] | None = None,
) -> None:
    """`shape` names the dimensions that may vary, in every input."""
    program = torch.onnx.export(
        module,
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=[shape] * len(inputs),
        verbose=False,
    )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with this machine's paths in them
    program.save(path)


def small_graph(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], shape: dict[int, Any], four_bit_words: bool = False
) -> bytes:
    """The module with int8 weights. An encoder's word table is most of its size, and bears four bits."""
    with tempfile.TemporaryDirectory() as scratch, _quiet():
        exact, small = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx")
        try:
            _write_graph(module, inputs, shape, exact)
            (_quantise_with_four_bit_words if four_bit_words else _quantise_by_tensor)(exact, small)
        except OSError:
            raise
        except Exception as error:  # the exporter's errors share no base
            raise TalkiesError(f"This network cannot be exported to ONNX: {str(error)[:300]}") from error
        return small.read_bytes()


def _quantise_with_four_bit_words(source: Path, target: Path) -> None:
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    _quantise_matrices(source, target)
    tables = MatMulNBitsQuantizer(
        onnx.load(target),
        block_size=64,
        is_symmetric=True,
        op_types_to_quantize=("Gather",),
        quant_axes=(("Gather", 1),),
    )
    tables.process()
    onnx.save(tables.model.model, target)


def _quantise_by_tensor(source: Path, target: Path, operations: list[str] | None = None) -> None:
    """The fastest to run. The range is reduced because full products overflow on CPUs without VNNI."""
    quantize_dynamic(source, target, operations, per_channel=True, reduce_range=True)


def _quantise_matrices(source: Path, target: Path) -> None:
    """Not the word table: one scale for all of it costs accuracy, and saves no time."""
    _quantise_by_tensor(source, target, ["MatMul"])


def _quantise_by_block(source: Path, target: Path) -> None:
    """Survives the few huge activations of encoders such as ModernBERT, which spoil a whole tensor's scale."""
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    matrices = MatMulNBitsQuantizer(onnx.load(source), bits=8, block_size=64, is_symmetric=True, accuracy_level=4)
    matrices.process()
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(matrices.model.model, target, op_types_to_quantize=["Gather"], extra_options=options)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser report every node."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
