"""The JSON behind the pages."""

import asyncio
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from ..data.reading.documents import read_bytes
from ..data.reading.inputs import DEFAULT_CLEANING
from ..errors import TalkiesError
from ..library import portraits
from ..library.library import Library, parse_weights
from ..library.portraits import summary
from .layouts import graph_places
from .shelf import Shelf

MAX_UPLOAD_BYTES = 8 * 2**20
_MAX_EXPANDED = 8

router = APIRouter()


async def _shelf(request: Request) -> Shelf:
    return request.app.state.shelf


ShelfDep = Annotated[Shelf, Depends(_shelf)]


def _library(shelf: ShelfDep) -> Library:
    return shelf.library


LibraryDep = Annotated[Library, Depends(_library)]


async def _weights(library: LibraryDep, w: str | None = None) -> dict[str, float]:
    return library.checked(parse_weights(w))


WeightsDep = Annotated[dict[str, float], Depends(_weights)]


@router.get("/library")
def overview(library: LibraryDep) -> dict[str, Any]:
    genres = library.genres
    examples = np.random.default_rng().permutation(len(library.works))[:12]
    return {
        "size": len(library.works),
        "views": library.views,
        "weights": library.checked(None),
        "genres": {genre: genres[genre] for genre in sorted(genres, key=lambda genre: -genres[genre])},
        "examples": [summary(library.works[row]) for row in examples],
        "max_upload_bytes": MAX_UPLOAD_BYTES,
    }


@router.get("/titles")
def titles(library: LibraryDep, q: str) -> list[dict[str, Any]]:
    return list(map(summary, library.suggest(q)))


@router.get("/similar")
def similar(
    shelf: ShelfDep,
    library: LibraryDep,
    weights: WeightsDep,
    id: str,
    k: Annotated[int, Query(ge=1, le=25)] = 10,
    expand: Annotated[list[str], Query(max_length=_MAX_EXPANDED)] = [],  # noqa: B006 (FastAPI copies it)
) -> dict[str, Any]:
    """The ranked neighbours, and the graph of them and of the neighbours of each expanded work."""
    centre = shelf.work(library, id)
    nearest = library.similar(centre, k, weights)
    works = {centre.id: centre}
    edges = {}
    for source in dict.fromkeys([id, *expand]):
        if source in works:  # new weights may have moved an expanded work out of the graph
            for neighbour in nearest if source == id else library.similar(works[source], k, weights):
                works.setdefault(neighbour.work.id, neighbour.work)
                edges[tuple(sorted(map(list(works).index, (source, neighbour.work.id))))] = neighbour.score
    places = graph_places(library, list(works.values()), [(a, b) for a, b in edges], weights).tolist()
    return {
        "results": [portraits.explained(library, centre, neighbour) for neighbour in nearest],
        "nodes": [summary(work) | {"place": place} for work, place in zip(works.values(), places, strict=True)],
        "edges": [[a, b, score] for (a, b), score in edges.items()],
    }


@router.get("/work")
def work(shelf: ShelfDep, library: LibraryDep, id: str) -> dict[str, Any]:
    return portraits.describe(library, shelf.work(library, id))


@router.get("/scenes")
def scenes(shelf: ShelfDep, library: LibraryDep, id: str) -> list[dict[str, Any]]:
    return list(map(vars, shelf.segmenter.segment_document(library.document(shelf.work(library, id))).segments))


@router.get("/compare")
def compare(shelf: ShelfDep, library: LibraryDep, weights: WeightsDep, a: str, b: str) -> dict[str, Any]:
    return portraits.compare(library, shelf.work(library, a), shelf.work(library, b), weights)


@router.get("/search")
def search(
    library: LibraryDep,
    q: str,
    k: Annotated[int, Query(ge=1, le=50)] = 12,
    lead: str | None = None,
    level: str | None = None,
    genre: str | None = None,
) -> list[dict[str, Any]]:
    return list(map(portraits.with_passage, library.search(q, k, lead, level, genre)))


@router.get("/map")
async def collection_map(
    shelf: ShelfDep, library: LibraryDep, weights: WeightsDep, id: str | None = None
) -> JSONResponse:
    """With `id`, also that work's place: its own, or else among its nearest neighbours that are on the map."""
    drawn = await asyncio.shield(asyncio.wrap_future(shelf.map(library, weights)))
    works = [library.works[row] for row in drawn.rows]
    places = dict(zip((work.id for work in works), drawn.places.round(3).tolist(), strict=True))
    focus = None
    if id:
        work = shelf.work(library, id)
        near = [id]
        if id not in places:
            neighbours = await run_in_threadpool(library.similar, work, 100, weights)
            near = [neighbour.work.id for neighbour in neighbours]
        known = [places[other] for other in near if other in places][:5]
        if known:
            focus = summary(work) | {"place": np.median(known, 0).tolist()}
    points = [{"id": w.id, "title": w.title, "year": w.year, "genres": w.genres, "place": places[w.id]} for w in works]
    return JSONResponse({"points": points, "focus": focus})


@router.put("/upload")
async def upload(shelf: ShelfDep, request: Request, name: Annotated[str, Query(max_length=300)]) -> dict[str, Any]:
    """The body is the file. It is never written to disk. Browsers let no other site send a PUT."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_UPLOAD_BYTES:
            raise HTTPException(413, f"The file is larger than the limit of {MAX_UPLOAD_BYTES // 2**20} MB.")

    def read() -> dict[str, Any]:
        try:
            return summary(shelf.add_visitor(read_bytes(PurePosixPath(name), bytes(data), DEFAULT_CLEANING)))
        except TalkiesError as error:
            raise TalkiesError(f"{name}: {error}.") from error

    return await run_in_threadpool(read)
