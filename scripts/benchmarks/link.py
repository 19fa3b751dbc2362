"""Linking names against a generated catalogue of IMDb's real size."""

import json
from argparse import Namespace

from .inputs import write_catalogue
from .timing import TALKIES, timed

ROWS, NAMES = 11_000_000, 10_000


def run(options: Namespace) -> None:
    print(f"\nLinking {NAMES:,} names against {ROWS:,} generated titles", flush=True)
    catalogue, answers = options.scratch / "title.basics.tsv.gz", options.scratch / "answers.jsonl"
    names = write_catalogue(catalogue, ROWS, NAMES)
    for state in ("first run", "catalogue cached"):
        print(f"  {state:<44}{timed([TALKIES, 'link', '--imdb', catalogue, '--json', *names], answers)}", flush=True)
    found = [json.loads(line) for line in answers.read_text().splitlines()]
    wrong = [answer for answer in found if answer["imdb_id"] != names[answer["name"]]]
    unflagged = sum(not answer["flagged"] for answer in wrong)
    print(f"  {1 - len(wrong) / len(found):.1%} right; {unflagged / len(found):.1%} wrong without a flag")
