"""A network straight from fitting."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from ...data.stored import StoredTexts
from ...data.texts import Row
from ...features.tokens import token_step
from ..protocols import Run
from .predictor import ChunkedPredictor

_N_CHECKED = 8


def onnx_examples(texts: StoredTexts, tokenizer: Tokenizer) -> list[Row]:
    """The few documents on which ONNX is compared with torch."""
    return token_step(tokenizer).apply([texts.document(i) for i in range(min(len(texts), _N_CHECKED))])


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
