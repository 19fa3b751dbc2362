"""The stable names by which exports refer to predictors."""

from importlib import import_module
from pathlib import Path

from ..errors import TalkiesError
from .protocols import Predictor, Runtime

# Each module has `load(folder, runtime)`, and is imported only when an export needs it.
_MODULES = {
    "prior": ".prior",
    "tfidf_linear": ".tfidf.predictor",
    "chunked_encoder": ".neural.predictor",
    "classical": ".classical.predictor",
    "blend": ".blend",
}
LIGHT_KINDS = {"prior", "tfidf_linear", "classical"}  # they use one core and little memory


def load_predictor(kind: str, folder: Path, runtime: Runtime) -> Predictor:
    if kind not in _MODULES:
        raise TalkiesError(f"This version of talkies has no model of the kind {kind!r}. Upgrade it.")
    return import_module(_MODULES[kind], __package__).load(folder, runtime)
