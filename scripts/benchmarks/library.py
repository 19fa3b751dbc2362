"""Building a library, asking it, and the explorer's requests."""

import random
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np
from fastapi.testclient import TestClient
from scipy import sparse
from talkies import Library
from talkies.explorer.app import create_app

from .timing import TALKIES, call_seconds, race, timed

LARGE = 100_000


def report(name: str, call: Callable[[], object], rounds: int = 30) -> None:
    call()
    seconds = call_seconds(call, rounds)
    print(f"  {name:<44}{1000 * median(seconds):7.1f} ms, at worst {1000 * max(seconds):.0f}", flush=True)


def run(options: Namespace) -> None:
    index = options.index or options.scratch / "index"
    print(f"\ntalkies index, {'as found' if index.exists() else 'from nothing'}:", end=" ")
    command = [TALKIES, "index", options.data, "--out", index]
    print(f"{timed(command)}; again with no change: {timed(command)}")
    library, draw = Library(index), random.Random(0)
    works = library.works

    def description() -> str:
        return " ".join(draw.sample(library.document(draw.choice(works)).text.split(), 25))

    def weights() -> dict[str, float]:
        return {view: 0.1 + draw.random() for view in library.views}

    queries = iter([description() for _ in range(100)])
    print(f"\nOnce loaded, {len(works):,} works (median)")
    report("similar, default weights", lambda: library.similar(draw.choice(works)))
    report("similar, new weights on every view", lambda: library.similar(draw.choice(works), 10, weights()))
    report("search, 25 words", lambda: library.search(next(queries)))
    with TestClient(create_app(index), base_url="http://localhost") as client:

        def asking(path: str, *ids: str, **parameters: object) -> Callable[[], object]:
            return lambda: client.get(
                path, params=parameters | {n: draw.choice(works).id for n in ids}
            ).raise_for_status()

        print(f"  {'explorer: the first map':<44}{call_seconds(asking('/api/map'), 1)[0]:7.1f} s")
        report("explorer: the map again", asking("/api/map"), 5)
        report("explorer: titles", asking("/api/titles", q="the godfater"))
        report("explorer: graph of 25", asking("/api/similar", "id", k=25))
        report("explorer: overview", asking("/api/library"))
        report("explorer: search", asking("/api/search", q=next(queries)))
        film = next(options.data.rglob("*.srt")).read_bytes()
        report("explorer: upload", lambda: client.put("/api/upload?name=a.srt", content=film).raise_for_status(), 5)
        report("explorer: work", asking("/api/work", "id"))
        report("explorer: scenes", asking("/api/scenes", "id"))
        report("explorer: compare", asking("/api/compare", "a", "b"))
    commands = {
        "talkies similar": [TALKIES, "similar", works[0].id, "--index", index],
        "talkies search": [TALKIES, "search", next(queries).lstrip("-"), "--index", index],
        "talkies compare": [TALKIES, "compare", works[0].id, works[1].id, "--index", index],
    }
    race("From a cold start", commands, 3)

    large, rows = Library(index), np.arange(LARGE) % len(works)
    large.snapshot.works = [replace(works[row], id=str(i)) for i, row in enumerate(rows)]
    large.snapshot.vectors = {view: large.snapshot.vectors[view][rows] for view in large.views}
    megabytes = sum(
        m.data.nbytes + m.indices.nbytes if sparse.issparse(m) else m.nbytes for m in large.snapshot.vectors.values()
    )
    print(f"\nThe same vectors repeated to {LARGE:,} works, {megabytes / 2**20:.0f} MB (median)")
    report("similar, default weights", lambda: large.similar(draw.choice(large.works)), 10)
    report("similar, new weights on every view", lambda: large.similar(draw.choice(large.works), 10, weights()), 10)
