"""Try and time every GPU path, and write one report. It needs no network and no data set."""

import argparse
import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from . import checks
from .corpora import write_long_films
from .experiments import Inputs, neural_experiments
from .report import Sections, count, report_text, summary
from .worker import Worker

_LONGEST_CHECK = 200  # seconds, so that one that hangs leaves time for others
_SMALL_VERSION = ["genre_modernbert", "oie_tagger", "search_static"]
# The default path and its peers come first, in case time runs out.
_GPU_RACERS = [
    "talkies",
    "Trainer",
    "talkies, compile=true",
    "Trainer, compiled",
    "talkies, in 8 GB",
    "talkies, compile=true, flex_attention",
    "talkies, compile=graphs",
    "Trainer, compiled, flex_attention",
    "talkies, compile=graphs, flex_attention",
]

Plan = Iterator[tuple[str, str, Callable[..., checks.Findings], tuple[Any, ...]]]


def plan(inputs: Inputs, device: str, everything: bool) -> Plan:
    """Section, name, check and arguments."""
    for name in neural_experiments() if everything else _SMALL_VERSION:
        yield "Experiments against the CPU", name, checks.like_the_cpu, (inputs, name, device)
    yield "Runs", "kill and resume", checks.kill_and_resume, (inputs, device)
    yield "Runs", "export", checks.export, (inputs, device)
    films = write_long_films(inputs.folder / "long")
    for name in _GPU_RACERS if device == "cuda" else _GPU_RACERS[: 4 if everything else 2]:
        yield "Training speed", name, checks.race, (inputs, films, device, name)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/gpu-check", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="WORD", help="run only the checks with one of these in their name")
    parser.add_argument("--out", type=Path, default=Path("runs/gpu-check"), help="a folder for the report and its log")
    parser.add_argument("--minutes", type=float, default=7.75, help="checks that do not end by then are left out")
    parser.add_argument("--all", action="store_true", help="on a CPU, run every experiment and compile too")
    options = parser.parse_args()
    started = time.monotonic()
    options.out.mkdir(parents=True, exist_ok=True)
    report = options.out / f"{time.strftime('%Y-%m-%d_%H%M%S')}.md"
    sections: Sections = defaultdict(dict)

    with tempfile.TemporaryDirectory() as scratch, closing(Worker(report.with_suffix(".log"))) as worker:
        os.environ.update(HF_HUB_OFFLINE="1", TALKIES_CACHE=f"{scratch}/cache")
        os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")  # Trainer would spread over every GPU

        def run(section: str, name: str, check: Callable[..., checks.Findings], arguments: tuple[Any, ...]) -> None:
            seconds_left = 60 * options.minutes - (time.monotonic() - started)
            found = sections[section][name] = worker.run(check, arguments, min(seconds_left, _LONGEST_CHECK))
            print(f"{time.monotonic() - started:4.0f} s  {name}: {found['status']}", file=sys.stderr)
            report.write_text(report_text(sections, time.monotonic() - started))

        run("Machine", "device", checks.machine, ())
        device = sections["Machine"]["device"].get("device", "cpu")
        for step in plan(Inputs.written_to(Path(scratch)), device, options.all or device != "cpu"):
            section, name, *_ = step
            if not options.only or any(word in name for word in options.only):
                if section == "Training speed" and device == "cuda":
                    worker.close()  # each racer starts with an empty card
                run(*step)

    print(f"\n{report.read_text()}\nThe report is {report}.")
    if count(sections, "FAILED"):
        sys.exit(f"{summary(sections)}. See {report.with_suffix('.log')}.")


if __name__ == "__main__":
    main()
