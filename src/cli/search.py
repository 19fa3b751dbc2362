"""`talkies search`"""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from .output import AsCsv, AsJson, Count, Index, Output, clock

if TYPE_CHECKING:
    from ..library.search import Hit

_WORK_COLUMNS = ["id", "title", "year", "score", "lead", "lead_gender", "level"]


def search(
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Each a description, in quotes.")],
    index: Index,
    k: Count = 10,
    lead: Annotated[str | None, typer.Option(help="heroine or hero; female and male work too.")] = None,
    level: Annotated[str | None, typer.Option(help="beginner, intermediate or proficient.")] = None,
    genre: Annotated[str | None, typer.Option(help="One that the works were given, or else predicted to have.")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Find works by what they are about."""
    from ..library.library import Library
    from ..library.portraits import with_passage

    library = Library(index)
    output = Output(as_json, as_csv, ["query", "rank", *_WORK_COLUMNS, "passage", "first_unit", "start_ms", "chapter"])
    for query in queries:
        if not query.strip():
            output.fail(repr(query), "the query is empty")
            continue
        hits = library.search(query, k, lead, level, genre)
        results = list(map(with_passage, hits))
        rows = ([query, i, *map(r.get, _WORK_COLUMNS), *r["passage"].values()] for i, r in enumerate(results, 1))
        output.result({"query": query, "results": results}, rows, _for_people(query, hits))
    output.finish()


def _for_people(query: str, hits: "list[Hit]") -> Iterator[str]:
    yield f"{query}:" if hits else f"{query}: no work fits"
    for rank, hit in enumerate(hits, 1):
        work = hit.work
        passage = hit.passage
        about = [f"{work.lead} ({work.lead_gender})" if work.lead else None, work.level]
        yield f"{rank:4}  {work.name}  [{work.id}]  {', '.join(filter(None, about))}"
        place = (
            (passage.chapter or f"sentence {passage.first_unit + 1}")
            if passage.start_ms is None
            else clock(passage.start_ms)
        )
        yield textwrap.fill(
            f"{place}: {passage.text}", 100, initial_indent=" " * 6, subsequent_indent=" " * 6, max_lines=4
        )
