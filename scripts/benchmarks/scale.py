"""Each command on one file, on the data, and on several times the data. Time and memory should grow no faster."""

import shutil
from argparse import Namespace
from pathlib import Path

from .inputs import write_multiple
from .timing import TALKIES, timed

# Few steps and few chunks: its rows are about what grows with the corpus, and a step or a chunk does not.
NEURAL = ["+experiment=genre_tiny", "trainer.max_steps=100", "model.max_chunks=8"]
QUERY = "a sheriff defends a town against a gang of outlaws"


def run(options: Namespace) -> None:
    film = sorted(options.data.rglob("*.srt"))[0]
    (one := options.scratch / "one").mkdir()
    shutil.copy(film, one)
    for name, folder in (("one", one), ("data", options.data), ("many", None)):
        if not folder and options.times < 2:
            break
        folder = folder or options.many or options.scratch / "films-many"
        if not folder.exists():
            write_multiple(options.data, folder, options.times)
        print(f"\n{len(list(folder.rglob('*.srt'))):,} file(s), in one round; memory is of all processes together")
        for row, command in _commands(folder, options.scratch / f"{name}-out", film).items():
            group = row.split()[0].rstrip(":")
            if not (group == "train" and folder == one) and group in (options.only or [group]):
                print(f"  {row:<44}{timed([TALKIES, *command])}", flush=True)


def _commands(folder: Path, out: Path, film: Path) -> dict[str, list[object]]:
    """In order, since later ones use the cache, the run and the index that earlier ones leave."""

    def train(name: str, *overrides: str) -> list[object]:
        return ["train", *overrides, f"data.path={folder}", f"hydra.run.dir={out / name}"]

    index = ["--index", out / "index"]
    return {
        "train genre_tfidf, cold": train("cold", "+experiment=genre_tfidf"),
        "train genre_tfidf, cached": train("cached", "+experiment=genre_tfidf"),
        "train genre_tiny, 100 steps": train("tiny", *NEURAL),
        "train: report": ["report", out],
        "train: classify with that model": ["classify", "--json", folder, "--model", out / "tiny"],
        "stats": ["stats", folder],
        **{command: [command, "--json", folder] for command in ("text", "classify", "segment", "profile")},
        "index": ["index", folder, *index],
        "index again, unchanged": ["index", folder, *index],
        "index: similar": ["similar", film, *index],
        "index: compare": ["compare", film, film, *index],
        "index: search": ["search", QUERY, *index],
    }
