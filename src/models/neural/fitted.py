"""A network straight from fitting."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...data.texts import Row
from ..protocols import Run
from .predictor import ChunkedPredictor

N_CHECKED = 8  # documents on which ONNX is compared with torch


@dataclass
class FittedEncoder(ChunkedPredictor):
    """Saving it makes the ONNX models too."""

    run: Run
    onnx_examples: Sequence[Row]  # empty for no ONNX

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.onnx_examples:
            from .onnx_export import add_onnx

            self.run.notes["onnx_difference"] = add_onnx(folder, self.onnx_examples)
