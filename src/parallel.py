"""Spread work on many documents over all cores."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_SIZE = 32
WORTH_WORKERS = 200  # starting workers takes about as long as reading this many films


def parallel_batches(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], description: str, parallel: bool = True
) -> Iterator[Result]:
    """`work` on each batch of `items`: lazily, in order, and with a progress bar."""
    if len(items) <= 1:
        yield work(items[:1])
        return
    from .progress import progress

    batches = (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))
    results = _on_workers(work, batches) if parallel and len(items) >= WORTH_WORKERS else map(work, batches)
    with progress(None, description, total=len(items), unit="doc") as bar:
        for result in results:
            bar.update(min(BATCH_SIZE, len(items) - bar.n))
            yield result


def _on_workers(work: Callable[[Item], Result], batches: Iterator[Item]) -> Iterator[Result]:
    """A stretch at a time: joblib works on however slowly its results are taken, and holds them all."""
    from joblib import Parallel, cpu_count, delayed

    workers = Parallel(n_jobs=-1, return_as="generator", batch_size=1)
    while stretch := list(islice(batches, max(32, 4 * cpu_count()))):
        yield from workers(map(delayed(work), stretch))
