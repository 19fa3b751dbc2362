"""Find the film that each subtitle file belongs to. These rules define the benchmark: to change one changes it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ...parallel import parallel_batches
from ..language import language_of
from ..linking.keys import exact_keys
from ..reading.cleaning import Cleaning
from ..reading.files import Source
from ..reading.parts import read_parts
from ..tables.file_names import readable_name
from .catalogue import Film

LAST_YEAR = 2017  # when the subtitles were collected
MIN_CUES = 200
RUNTIME_RATIO = (0.75, 1.15)  # of the file's length to the film's
_END_CUE = -3  # the last two are often adverts, long after the dialogue


@dataclass(frozen=True)
class _Length:
    cues: int
    minutes: float


def match_subtitles(files: Sequence[Path], films: Sequence[Film]) -> dict[Film, Path]:
    """A file is a film's if no other has its title, its folder's genre and a running time that fits.

    Of a film's files, the one with the most cues is kept.
    """
    candidates = _candidates(files, [film for film in films if film.year <= LAST_YEAR and film.runtime])
    lengths = [length for batch in parallel_batches(_measure, list(candidates), "Reading") for length in batch]
    low, high = RUNTIME_RATIO
    versions: dict[Film, dict[Path, int]] = defaultdict(dict)
    for file, length in zip(candidates, lengths, strict=True):
        if length:
            fitting = [film for film in candidates[file] if low <= length.minutes / film.runtime <= high]
            if len(fitting) == 1:
                versions[fitting[0]][file] = length.cues
    return {film: max(cues, key=cues.__getitem__) for film, cues in versions.items()}


def _candidates(files: Sequence[Path], films: Sequence[Film]) -> dict[Path, list[Film]]:
    """By title and genre. Files with none, such as episodes, are left out and never read."""
    namesakes = defaultdict(list)
    for film, key in zip(films, _keys([film.title for film in films]), strict=True):
        namesakes[key].append(film)
    titles = [readable_name(file.stem).removesuffix(" (IMPAIRED)") for file in files]
    candidates = {}
    for file, key in zip(files, _keys(titles), strict=True):
        if found := [film for film in namesakes[key] if file.parent.name in film.genres]:
            candidates[file] = found
    return candidates


def _keys(titles: list[str]) -> list[str]:
    return exact_keys(pa.array(titles, pa.string())).to_pylist()


def _measure(files: Sequence[Path]) -> list[_Length | None]:
    """None for a file that is unreadable, too short or not in English."""
    lengths: list[_Length | None] = []
    for file in files:
        document = read_parts([Source(file)], Cleaning(sounds=False, lyrics=False, speakers=False))
        if document.end_ms and len(document.units) >= MIN_CUES and language_of(document.text) == "en":
            lengths.append(_Length(len(document.units), sorted(document.end_ms)[_END_CUE] / 60_000))
        else:
            lengths.append(None)
    return lengths
