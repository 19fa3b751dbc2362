"""Understand films and stories from their words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .data.cleaning import Cleaning
    from .data.document import Document
    from .data.inputs import Failure, read_file
    from .errors import TalkiesError, UnreadableError
    from .inference.classifier import Classification, Classifier

__all__ = [
    "Classification",
    "Classifier",
    "Cleaning",
    "Document",
    "Failure",
    "TalkiesError",
    "UnreadableError",
    "read_file",
]

_HOMES = (".errors", ".data.inputs", ".inference.classifier")


def __getattr__(name: str) -> Any:
    """Imports wait until a name is used, so that the command line starts at once."""
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(home, __name__), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
