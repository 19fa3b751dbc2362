"""Spread work on many documents over all cores."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Sequence[Item]], Result]

BATCH_SIZE = 32
WORTH_WORKERS = 200  # starting workers takes about as long as reading this many films
_WORTH_WORKERS_S = 4  # for fewer items that turn out slow, such as novels
_TRIAL_SIZE = 3


def parallel_batches(
    work: Work[Item, Result], items: Sequence[Item], description: str, parallel: bool = True
) -> Iterator[Result]:
    """`work` on each batch of `items`: lazily, in order, and with a progress bar."""
    if len(items) <= 1:
        yield work(items[:1])
        return
    from .progress import progress

    with progress(None, description, total=len(items), unit="doc") as bar:
        for size, result in (_wherever_faster if parallel else _here)(work, items):
            bar.update(size)
            yield result


def _here(work: Work[Item, Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
    batches = (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))
    return ((len(batch), work(batch)) for batch in batches)


def _done(work: Work[Item, Result], batch: Sequence[Item]) -> tuple[int, Result]:
    """On one thread, here as in a worker, since sums round differently on several."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        return len(batch), work(batch)


def _wherever_faster(work: Work[Item, Result], items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
    done = 0
    seconds: list[float] = []
    while 0 < (left := len(items) - done) < WORTH_WORKERS:
        # The least of the last two, since the first batch also loads the models.
        if seconds[1:] and min(seconds[-2:]) * left / _TRIAL_SIZE > _WORTH_WORKERS_S:
            break
        started, result = time.perf_counter(), _done(work, items[done : done + _TRIAL_SIZE])
        seconds.append(time.perf_counter() - started)
        done += result[0]
        yield result
    if left:
        yield from _on_workers(work, items, done)


def _on_workers(work: Work[Item, Result], items: Sequence[Item], first: int) -> Iterator[tuple[int, Result]]:
    """A stretch at a time: joblib works on however slowly its results are taken, and holds them all."""
    from joblib import cpu_count

    from .workers import map_on_workers

    size = min(BATCH_SIZE, -(-(len(items) - first) // (4 * cpu_count())))
    starts, stretch = range(first, len(items), size), max(32, 4 * cpu_count())
    for i in range(0, len(starts), stretch):
        batches = (items[start : start + size] for start in starts[i : i + stretch])
        yield from map_on_workers(partial(_done, work), batches)
