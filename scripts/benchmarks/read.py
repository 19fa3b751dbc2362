"""Reading and cleaning a corpus from cold."""

import shutil
import sys
from argparse import Namespace

from talkies.data.cache.entries import cache_folder

from .timing import PEERS, TALKIES, race

READ = """
import sys, pathlib
from talkies.data.reading import cleaning
from talkies.data.cache import copies
from talkies.data.reading import files
sources = files.find_sources(pathlib.Path(sys.argv[1]))
copies.read_copies([copies.Copy.of([source]) for source in sources], cleaning.Cleaning())
"""


def run(options: Namespace) -> None:
    files = sorted(options.data.rglob("*.srt"))
    commands = {
        "talkies: read, clean and cache": [sys.executable, "-c", READ, options.data],
        "chardet and srt, all cores": [*PEERS, "parse", *files],
        "chardet, srt and one regex, all cores": [*PEERS, "clean", *files],
        "talkies stats: also languages and duplicates": [TALKIES, "stats", options.data],
    }
    race(f"Reading {len(files):,} files", commands, 2, lambda: shutil.rmtree(cache_folder(), ignore_errors=True))
