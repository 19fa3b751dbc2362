"""`talkies compare`"""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from typing import Annotated, Any

import typer

from ..errors import TalkiesError
from .output import AsCsv, AsJson, Index, Output, ViewWeights, sparkline

_WIDTHS = (24, 42, 42)
Side = Annotated[str, typer.Argument(help="A title, an id or a file.")]


def compare(
    a: Side, b: Side, index: Index, weights: ViewWeights = None, as_json: AsJson = False, as_csv: AsCsv = False
) -> None:
    """Show two works side by side."""
    from ..library import portraits
    from ..library.library import Library, parse_weights

    library = Library(index)
    works = []
    for name in (a, b):
        try:
            works.append(library.find(name))
        except TalkiesError as error:
            raise TalkiesError(f"{name}: {error}") from error
    found = portraits.compare(library, works[0], works[1], parse_weights(weights))
    rows = [["", *(work.name for work in works)], *_rows(*found["works"])]
    cosines = ", ".join(f"{view} {cosine:.2f}" for view, cosine in found["cosines"].items())
    lines = [
        *(line for row in rows for line in _wrapped(row)),
        "",
        f"Similarity {found['score']:.2f}",
        textwrap.fill(cosines, sum(_WIDTHS)),
    ]
    scores = [
        ["similarity", found["score"], found["score"]],
        *([f"cosine: {v}", c, c] for v, c in found["cosines"].items()),
    ]
    Output(as_json, as_csv, ["what", "a", "b"]).result(found, [["title", *rows[0][1:]], *rows[1:], *scores], lines)


def _rows(*sides: dict[str, Any]) -> Iterator[list[str]]:
    for name in ("genres", "tags", "top_words", "distinctive_words"):
        yield [name.replace("_", " "), *(", ".join(list(side[name])[:10]) for side in sides)]
    yield ["lead", *(f"{side['lead'] or 'no one'} ({side['lead_gender']})" for side in sides)]
    yield ["level", *(side["level"] or "" for side in sides)]
    yield ["words", *(str(side["words"]) for side in sides)]
    rates = [side["stop_words"] for side in sides]
    apart = sorted(rates[0], key=lambda word: -abs(rates[0][word] - rates[1][word]))[:5]
    yield ["stop words in 1,000", *(", ".join(f"{word} {side[word]:.0f}" for word in apart) for side in rates)]
    for name in sides[0]["style"] | sides[1]["style"]:
        yield [name, *(f"{side['style'][name]:.2f}" if side["style"] else "" for side in sides)]
    for name in ("sentiment", "tempo"):
        curves = [side[f"{name}_curve"] for side in sides]
        yield [name, *(sparkline(curve, _WIDTHS[1] - 2, [*curves[0], *curves[1]]) for curve in curves)]


def _wrapped(row: list[str]) -> Iterator[str]:
    cells = (textwrap.wrap(cell, width - 2) for cell, width in zip(row, _WIDTHS, strict=True))
    return ("".join(map(str.ljust, line, _WIDTHS)).rstrip() for line in zip_longest(*cells, fillvalue=""))
