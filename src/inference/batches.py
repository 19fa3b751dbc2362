"""Apply a model to many files, on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from ..data.reading.files import Source
from ..data.reading.inputs import Failure, expand
from ..models.kinds import is_light
from ..parallel import parallel_batches
from .export import MANIFEST_FILE


@dataclass
class Portable:
    """A method of a loaded model. It travels to a worker as the paths of the model's exports, to be loaded once."""

    method: Callable[..., list[Any]]
    exports: tuple[Path, ...]  # the model's class is made from these
    options: tuple[Any, ...] = ()

    def __call__(self, batch: Sequence[Any]) -> list[Any]:
        return self.method(batch, *self.options)

    def __reduce__(self) -> tuple[object, ...]:
        exports = tuple(export.absolute() for export in self.exports)
        modified = tuple((export / MANIFEST_FILE).stat().st_mtime_ns for export in exports)
        model_class = type(self.method.__self__)  # type: ignore[attr-defined]
        return _in_worker, (model_class, self.method.__name__, exports, modified, self.options)


def _in_worker(
    model_class: type, method: str, exports: tuple[Path, ...], modified: tuple[int, ...], options: tuple[Any, ...]
) -> Portable:
    return Portable(getattr(_loaded(model_class, exports, modified), method), exports, options)


@cache
def _loaded(model_class: Callable[..., object], exports: tuple[Path, ...], modified: tuple[int, ...]) -> object:
    """`modified` is only a key: workers outlive a call, and an export may be replaced meanwhile."""
    return model_class(*exports)


Inputs = Sequence[Source | Failure]


def for_all_files(work: Portable, paths: Iterable[str | Path], predictor: object) -> Iterator[Any]:
    # A light model is worth a copy on every core; a neural one uses all cores by itself.
    return chain.from_iterable(parallel_batches(work, expand(paths), "Files", is_light(predictor)))
