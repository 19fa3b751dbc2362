"""The two public repositories, and getting them."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ...atomic import atomic_path, locked
from ...errors import TalkiesError
from ..cache.entries import cache_folder


@dataclass(frozen=True)
class Repository:
    name: str
    url: str
    commit: str
    patterns: tuple[str, ...]  # of the files that we use
    terms: str

    def files(self, checkout: Path) -> list[Path]:
        found = sorted(file for pattern in self.patterns for file in checkout.glob(pattern))
        if not found:
            raise TalkiesError(f"{checkout} is not a copy of {self.url}: it has no {' or '.join(self.patterns)}.")
        return found


SUBTITLES = Repository(
    "subtitles",
    "https://github.com/mesutgurlek/Movie-Category-Classification-from-Subtitles",
    "7ebe351e15ff8220cb8432747902002e5904e349",
    ("Subtitles/*/*.srt", "NonImpairedSubtitles/*/*.srt"),
    "They are their subtitlers' work and state no terms. Treat them as copyrighted, and do not pass them on.",
)
CATALOGUE = Repository(
    "catalogue",
    "https://github.com/RaedAddala/Scraping-IMDB",
    "0ee79fd58fa04fc1ac835af93cfe5eb921488fdb",
    ("Data/*/merged_movies_data_*.csv",),
    "The repository is under the MIT licence. Its titles, genres and plots are IMDb's, for non-commercial use only.",
)


def fetch(repository: Repository) -> Path:
    """The files that we use, at the pinned commit. They are kept in the cache, whole or not at all."""
    checkout = cache_folder() / f"{repository.name}-{repository.commit}" / "files"
    with locked(checkout.parent):
        if not checkout.exists():
            with atomic_path(checkout) as partial:
                _sparse_checkout(repository, partial)
    return checkout


def _sparse_checkout(repository: Repository, folder: Path) -> None:
    # In a git hook these name the user's own repository.
    own = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}
    environment = {name: value for name, value in os.environ.items() if name not in own}
    environment["GIT_TERMINAL_PROMPT"] = "0"  # GitHub asks for a password when a repository is gone
    folder.mkdir()
    for arguments in (
        ["init", "--quiet"],
        ["config", "core.autocrlf", "false"],  # the same bytes on every system
        ["remote", "add", "origin", repository.url],
        ["sparse-checkout", "set", "--no-cone", *repository.patterns],
        ["fetch", "--progress", "--depth=1", "--filter=blob:none", "origin", repository.commit],
        ["-c", "advice.detachedHead=false", "checkout", "--progress", repository.commit],
    ):
        try:
            subprocess.run(["git", *arguments], cwd=folder, env=environment, check=True)
        except (FileNotFoundError, subprocess.CalledProcessError) as error:
            raise TalkiesError(
                f"Could not get {repository.url}. It takes git 2.35 or later, and a network. "
                f"Run this again, or give a copy with --{repository.name}."
            ) from error
    shutil.rmtree(folder / ".git")
