import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import SAMPLE, read_csv, subrip, talk, write, write_csv
from talkies import build_index

MARKUP = '<img src=x onerror="window.broken=1"><a href="/x">Link</a>'


@contextmanager
def serving(*options):
    command = [sys.executable, "-c", "from talkies.cli import main; main()", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[4].rstrip("/")
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The sample corpus, and one film whose title, genre and lines are markup."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(SAMPLE / "subtitles", folder / "films")
    write(folder / "films/odd.srt", subrip([f"A lighthouse {MARKUP}".replace("<", "&lt;"), *talk("sea", 60)]))
    rows = [[row["id"], row["title"], 1950 + i, row["genres"]] for i, row in enumerate(read_csv(SAMPLE / "labels.csv"))]
    write_csv(folder / "films/labels.csv", "id,title,year,genres", [*rows, ["odd", MARKUP, "", "<i>Odd</i>"]])
    build_index(folder / "films", folder / "index")
    with serving("--index", folder / "index") as address:
        yield address


@pytest.fixture
def serve():
    return serving
