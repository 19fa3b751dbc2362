"""`talkies get-films`"""

import sys
from pathlib import Path
from typing import Annotated

import typer


def get_films(
    out: Annotated[Path, typer.Argument(file_okay=False, help="The folder to build the corpus in.")],
    subtitles: Annotated[Path | None, typer.Option(help="A copy of the subtitles' repository.")] = None,
    catalogue: Annotated[Path | None, typer.Option(help="A copy of the catalogue's repository.")] = None,
) -> None:
    """Build the benchmark corpus of films from its two public sources."""
    from ..data.benchmark.building import build_benchmark
    from ..data.benchmark.sources import CATALOGUE, SUBTITLES, fetch

    copies = {SUBTITLES: subtitles, CATALOGUE: catalogue}
    for source in copies:
        print(f"The {source.name}: {source.url} at {source.commit[:7]}\n  {source.terms}", file=sys.stderr)
    # The copies first, so that a mistyped one is found before any download.
    files = {source: source.files(copy) for source, copy in copies.items() if copy}
    for source in copies:
        if source not in files:
            checkout = fetch(source)
            print(f"The {source.name}: kept in {checkout}", file=sys.stderr)
            files[source] = source.files(checkout)
    sizes = build_benchmark(out, files[SUBTITLES], files[CATALOGUE])
    print(f"{out} has {sizes.total()} films: {sizes['train']} train, {sizes['val']} val and {sizes['test']} test.")
    print(f"Train on them with: +experiment=genre_ridge data=films data.path={out}")
