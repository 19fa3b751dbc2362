"""The stable names by which exports refer to predictors."""

from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import TalkiesError
from .protocols import Runtime

# Each module has `load(folder, runtime)`, and is imported only when an export needs it.
_MODULES = {
    "prior": ".prior",
    "tfidf_linear": ".tfidf.predictor",
    "chunked_encoder": ".neural.predictor",
    "classical": ".classical.predictor",
    "blend": ".blend",
    "text_tiling": ".segments.tiling_model",
    "word_segmenter": ".segments.word_predictor",
    "encoder_segmenter": ".segments.encoder_predictor",
    "proposition_tagger": ".extraction.tagger",
    "similarity_views": ".similarity.predictor",
    "search_vectors": ".search.predictor",
    "grader": ".level.grader",
    "encoder_rater": ".level.encoder",
    "kernel_rater": ".level.kernel_rater",
    "onnx_rater": ".level.onnx_rater",
    "blend_rater": ".level.blend",
    "letter_classifier": ".letters.predictor",
    "lead_finder": ".lead.finder",
}
# They use one core and little memory.
LIGHT_KINDS = {
    "prior",
    "tfidf_linear",
    "classical",
    "word_segmenter",
    "kernel_rater",
    "onnx_rater",
}


def load_predictor(kind: str, folder: Path, runtime: Runtime) -> Any:
    if kind not in _MODULES:
        raise TalkiesError(f"This version of talkies has no model of the kind {kind!r}. Upgrade it.")
    return import_module(_MODULES[kind], __package__).load(folder, runtime)
