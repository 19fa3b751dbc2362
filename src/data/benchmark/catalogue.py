"""The films of the scraped IMDb catalogue, which has a table for each year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import TalkiesError
from ...progress import progress
from ..tables.label_cells import listed_items
from ..tables.table import read_table

# The catalogue has one list for both: whatever else is in it is a sub-genre.
GENRES = frozenset(
    "Action Adventure Animation Biography Comedy Crime Documentary Drama Family Fantasy History Horror Music "
    "Musical Mystery Romance Sci-Fi Sport Thriller War Western".split()
)
_COLUMNS = {"title", "year", "duration", "movie_link", "genres"}
_RANK = re.compile(r"^\d+\. ")
_DURATION = re.compile(r"(?:(\d+)h)? ?(?:(\d+)m)?")


@dataclass(frozen=True)
class Film:
    imdb_id: str
    title: str
    year: int
    runtime: int  # minutes; 0 if unknown
    language: str
    genres: tuple[str, ...]
    subgenres: tuple[str, ...]
    plot: str


def read_catalogue(paths: Sequence[Path]) -> list[Film]:
    films: dict[str, Film] = {}
    for path in progress(paths, "Reading the catalogue", unit="year"):
        table = read_table(path, _COLUMNS.issubset, "the columns Title, Year, Duration, Movie Link and genres")
        for row in table.rows.values():
            if film := _film(row):
                films.setdefault(film.imdb_id, film)
    if not films:
        raise TalkiesError(f"{paths[0]} lists no film.")
    return list(films.values())


def _film(row: dict[str, str]) -> Film | None:
    imdb_id = re.search(r"tt\d+", row["movie_link"])
    year = re.search(r"\d{4}", row["year"])
    if not (imdb_id and year):
        return None
    duration = _DURATION.fullmatch(row["duration"])
    hours, minutes = map(int, duration.groups("0")) if duration else (0, 0)
    genres = listed_items(row["genres"])
    languages = listed_items(row.get("languages", ""))
    return Film(
        imdb_id=imdb_id[0],
        title=_RANK.sub("", row["title"]),
        year=int(year[0]),
        runtime=60 * hours + minutes,
        language=languages[0] if languages else "",
        genres=tuple(sorted(GENRES.intersection(genres))),
        subgenres=tuple(genre for genre in genres if genre not in GENRES),
        plot=row.get("description", ""),
    )
