"""Understand films and stories from their words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .data.document import Document as Document
    from .data.reading.cleaning import Cleaning as Cleaning
    from .data.reading.inputs import Failure as Failure
    from .data.reading.inputs import read_file as read_file
    from .errors import TalkiesError as TalkiesError
    from .errors import UnreadableError as UnreadableError
    from .inference.classifier import Classification as Classification
    from .inference.classifier import Classifier as Classifier
    from .inference.profiler import Profile as Profile
    from .inference.profiler import Profiler as Profiler
    from .inference.segmenter import Segmentation as Segmentation
    from .inference.segmenter import Segmenter as Segmenter
    from .library.building import build_index as build_index
    from .library.library import Library as Library
    from .library.portraits import compare as compare
    from .library.portraits import describe as describe

_HOMES = {
    ".errors": ("TalkiesError", "UnreadableError"),
    ".data.reading.inputs": ("Cleaning", "Document", "Failure", "read_file"),
    ".inference.classifier": ("Classification", "Classifier"),
    ".inference.profiler": ("Profile", "Profiler"),
    ".inference.segmenter": ("Segmentation", "Segmenter"),
    ".library.building": ("build_index",),
    ".library.library": ("Library",),
    ".library.portraits": ("compare", "describe"),
}


def __getattr__(name: str) -> Any:
    """Imports wait until a name is used, so that the command line starts at once."""
    if name == "__all__":
        return sorted(name for names in _HOMES.values() for name in names)
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
