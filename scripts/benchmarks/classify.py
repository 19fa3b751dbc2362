"""`talkies classify` with the shipped model, against a script that stops at the vectors."""

from argparse import Namespace

from .timing import PEERS, TALKIES, race


def run(options: Namespace) -> None:
    race("Help", {"talkies --help": [TALKIES, "--help"]}, 5)
    films = sorted(options.data.rglob("*.srt"))
    for files, rounds in ((films[:1], 5), (films[:500], 2)):
        commands = {
            "talkies classify": [TALKIES, "classify", "--json", *files],
            "chardet, srt and scikit-learn, no model": [*PEERS, "vectorise", *files],
        }
        race(f"Classifying {len(files)} file(s)", commands, rounds)
