"""Write the benchmark's folder: subtitles, labels with the split, and plots."""

import csv
import gzip
import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...atomic import atomic_path
from ...errors import TalkiesError
from ...progress import progress
from ..tables.labels import label_tables
from .catalogue import Film, read_catalogue
from .matching import match_subtitles

_MIN_PLOT_CHARACTERS = 41  # of the other films


def split_of(imdb_id: str) -> str | None:
    """None for the 16 films in 100 that the benchmark keeps apart, so that nothing is ever tuned on them."""
    bucket = int(hashlib.sha256(imdb_id.encode()).hexdigest()[:8], 16) % 100
    if bucket < 16:
        return None
    if bucket < 30:
        return "test"
    return "val" if bucket < 39 else "train"


def build_benchmark(out: Path, subtitles: Sequence[Path], catalogue: Sequence[Path]) -> Counter[str]:
    """Returns the number of films in each split."""
    films = read_catalogue(catalogue)
    matched = match_subtitles(subtitles, films)
    splits = {film: split_of(film.imdb_id) for film in sorted(matched, key=lambda film: film.imdb_id)}
    kept = {film: split for film, split in splits.items() if split}
    if not kept:
        raise TalkiesError("No subtitle file matches a film in the catalogue.")
    others = [film for film in films if film not in matched and film.genres and len(film.plot) >= _MIN_PLOT_CHARACTERS]

    contents: dict[Path, bytes | Path] = {out / "subtitles" / f"{film.imdb_id}.srt": matched[film] for film in kept}
    contents[out / "plots.csv"] = _csv("imdb_id,plot", ([film.imdb_id, film.plot] for film in kept if film.plot))
    if others:
        other_plots = _csv("imdb_id,plot,genres,subgenres", ([f.imdb_id, f.plot, *_labels(f)] for f in others))
        contents[out / "other_plots.csv.gz"] = gzip.compress(other_plots, mtime=0)
    # Last, so that an unfinished folder is not a corpus.
    contents[out / "labels.csv"] = _csv(
        "imdb_id,title,year,runtime,language,split,genres,subgenres",
        ([f.imdb_id, f.title, f.year, f.runtime, f.language, split, *_labels(f)] for f, split in kept.items()),
    )
    _write_missing(out, contents)
    return Counter(kept.values())


def _labels(film: Film) -> list[str]:
    return ["|".join(film.genres), "|".join(film.subgenres)]


def _csv(header: str, rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return text.getvalue().encode()


def _bytes(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _write_missing(out: Path, contents: Mapping[Path, bytes | Path]) -> None:
    """A file that is already right stays, which lets an interrupted run go on. Any other is the user's."""
    present = {path for path in contents if os.path.lexists(path)}
    clashes = [path for path in sorted(present) if not path.is_file() or path.read_bytes() != _bytes(contents[path])]
    clashes += [table for table in label_tables(out) if table not in contents]
    if clashes:
        raise TalkiesError(
            f"{clashes[0]} is already there, and is not the benchmark's. Move it, or choose another folder. "
            "Nothing was written."
        )
    for path in progress([path for path in contents if path not in present], "Writing", unit="file"):
        with atomic_path(path) as partial:
            partial.write_bytes(_bytes(contents[path]))
