"""IMDb's titles, cut down to films and cached with their keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from pyarrow import csv

from ...errors import TalkiesError
from ...progress import progress
from ..cache.results import cached_table
from ..fingerprints import code_fingerprint, fingerprint
from .keys import title_keys

# How unlikely it is that a subtitle file belongs to each type of title, in log-odds. Episodes are left out.
TYPE_PENALTY = {"movie": 0.0, "tvMovie": 2.0, "video": 2.5, "tvSpecial": 3.5, "short": 4.5}
# The ways to name a film, and the same for each: by its title, by the part before or after a colon, or with
# the part before it cut down to initials.
KEY_PENALTY = {"primary_key": 0.0, "original_key": 0.2, "main_key": 2.5, "sub_key": 3.5, "initials_key": 1.0}

_COLUMNS = {
    **dict.fromkeys(["tconst", "titleType", "primaryTitle", "originalTitle", "isAdult"], "string"),
    **dict.fromkeys(["startYear", "runtimeMinutes", "genres"], "string"),
}
_COLON = r"^(.+?)(?:: | - |, or )(.+)$"


@dataclass(frozen=True)
class Film:
    imdb_id: str
    kind: str
    title: str
    original_title: str
    year: int | None
    runtime: int | None
    genres: str

    def __str__(self) -> str:
        return f"{self.imdb_id} {self.title} ({self.year or '?'})"


def open_catalogue(path: Path) -> pa.Table:
    content = xxhash.xxh3_128()
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        while block := file.read(2**20):
            content.update(block)
    key = fingerprint(content.hexdigest(), code_fingerprint(__file__))
    try:
        return cached_table("imdb", key, lambda: _read(path, packed))
    except (pa.ArrowException, StopIteration, OSError) as error:
        raise TalkiesError(
            f"Cannot read {path} as IMDb's title.basics.tsv.gz: {str(error)[:200] or 'it has no rows'}"
        ) from error


def films_at(catalogue: pa.Table, rows: list[int]) -> dict[int, Film]:
    found = catalogue.select(list(Film.__dataclass_fields__)).take(pa.array(rows, pa.int64())).to_pylist()
    return {row: Film(**fields) for row, fields in zip(rows, found, strict=True)}


def films_by_id(catalogue: pa.Table, ids: set[str]) -> dict[str, Film]:
    rows = pc.indices_nonzero(pc.is_in(catalogue["imdb_id"], pa.array(ids, pa.string()))).to_pylist()
    return {film.imdb_id: film for film in films_at(catalogue, rows).values()}


def _read(path: Path, packed: bool) -> Iterator[pa.RecordBatch]:
    reader = csv.open_csv(
        pa.input_stream(path, "gzip" if packed else None),
        csv.ReadOptions(block_size=2**23),
        csv.ParseOptions(delimiter="\t", quote_char=False),  # titles have stray quotes, and IMDb quotes nothing
        csv.ConvertOptions(
            column_types=_COLUMNS,
            include_columns=list(_COLUMNS),
            null_values=["\\N"],
            strings_can_be_null=True,
        ),
    )
    with progress(None, "Reading IMDb's titles", unit="row", unit_scale=True) as bar:
        for batch in reader:
            bar.update(len(batch))
            is_film = pc.is_in(batch["titleType"], pa.array(TYPE_PENALTY))
            yield _with_keys(batch.filter(pc.and_(is_film, pc.not_equal(batch["isAdult"], "1"))))


def _with_keys(films: pa.RecordBatch) -> pa.RecordBatch:
    title = films["primaryTitle"].fill_null("")
    original = films["originalTitle"].fill_null("")
    in_two = pc.if_else(pc.match_substring_regex(title, _COLON), title, None)
    main = pc.replace_substring_regex(in_two, _COLON, r"\1")
    rest = pc.replace_substring_regex(in_two, _COLON, r"\2")
    initials = pc.replace_substring_regex(main, r"^The |(\pL)\S*\s*", r"\1")

    def number(column: str) -> pa.Array:
        cells = pc.replace_substring_regex(films[column], r"\.0$", "")  # as pandas saves a part of the file
        return pc.if_else(pc.utf8_is_digit(cells), cells, None).cast(pa.int32())

    return pa.record_batch(
        {
            "imdb_id": films["tconst"],
            "kind": films["titleType"],
            "title": title,
            "original_title": original,
            "year": number("startYear"),
            "runtime": number("runtimeMinutes"),
            "genres": pc.replace_substring(films["genres"].fill_null(""), ",", "|"),
            "primary_key": title_keys(title),
            "original_key": title_keys(pc.if_else(pc.not_equal(title, original), original, None)),
            "main_key": title_keys(main),
            "sub_key": title_keys(rest),
            "initials_key": title_keys(pc.binary_join_element_wise(initials, rest, " ")),
        }
    )
