"""Word-count TextTiling against NLTK's, and the shipped segmenter."""

import tracemalloc
from argparse import Namespace
from itertools import cycle, islice

import numpy as np
from nltk.tokenize import TextTilingTokenizer
from talkies import Document, Segmenter, read_file
from talkies.data.texts import PlainTexts
from talkies.features.function_words import FUNCTION_WORDS
from talkies.models.tiling.model import TilingPredictor
from talkies.models.tiling.representations import Representation
from talkies.models.tiling.text_tiling import TilingSettings
from talkies.tasks.segment_metrics import measure

from .timing import TALKIES, call_seconds, race

WAR_AND_PEACE = 566_000  # words


def run(options: Namespace) -> None:
    files = sorted(options.data.rglob("*.srt"))
    films = [read_file(file) for file in files[:: max(len(files) // 60, 1)]]
    tiling = TilingPredictor(Representation("counts", centre=False), TilingSettings(w=20, k=10))

    def ours(text: str) -> list[int]:
        return next(tiling.gaps(PlainTexts([text]))).boundaries().tolist()

    def nltk(text: str) -> list[int]:
        """It cuts at paragraph breaks, so each cue is made a paragraph."""
        tokenizer = TextTilingTokenizer(w=20, k=10, stopwords=set(map(bytes.decode, FUNCTION_WORDS)))
        tiles = tokenizer.tokenize(text.replace("\n", "\n\n"))
        return [sum(tile.count("\n\n") for tile in tiles[:end]) + 1 for end in range(1, len(tiles))]

    few = [film for film in films if len(film.units) > 500][:3]
    n_words = sum(len(film.text.split()) for film in few)
    print(f"\nTextTiling with w=20 and k=10 on {len(few)} films, {n_words:,} words")
    best = None
    for name, cut, rounds in (("talkies", ours, 5), ("NLTK", nltk, 1)):
        found: list[list[int]] = []
        seconds = min(call_seconds(lambda: found.extend(cut(film.text) for film in few), rounds))  # noqa: B023
        scores = [_scored(film, boundaries) for film, boundaries in zip(few, found, strict=False)]
        quality = ", ".join(f"{m} {sum(s[m] for s in scores) / len(few):.3f}" for m in ("pk", "f1"))
        best = best or seconds
        print(f"  {name:<12}{n_words / seconds:12,.0f} words/s  {seconds / best:6.0f}x the first's time; {quality}")

    units = [unit for film in films for unit in film.units]
    words_each = sum(len(unit.split()) for unit in units) / len(units)
    for length in (WAR_AND_PEACE, 10 * WAR_AND_PEACE):
        text = "\n".join(islice(cycle(units), round(length / words_each)))
        seconds = min(call_seconds(lambda: ours(text), 2))  # noqa: B023
        tracemalloc.start()
        ours(text)
        print(f"  talkies, {length:>9,} words: {seconds:5.2f} s, {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")
        tracemalloc.stop()

    segmenter = Segmenter()
    seconds = min(call_seconds(lambda: list(map(segmenter.segment_document, films)), 2)) / len(films)
    print(f"\nThe shipped segmenter, once loaded: {1000 * seconds:.0f} ms a film")
    for some, rounds in ((files[:1], 5), (files[:500], 1)):
        commands = {f"talkies {command}": [TALKIES, command, "--json", *some] for command in ("segment", "profile")}
        race(f"From a cold start, {len(some)} file(s)", commands, rounds)


def _scored(film: Document, boundaries: list[int]) -> dict[str, float]:
    return measure(len(film.units), np.flatnonzero(np.array(film.pauses_ms()) > 5000), np.array(boundaries, int), 1)
