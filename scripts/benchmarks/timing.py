"""Time whole commands, start-up included."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TALKIES = Path(sys.executable).with_name("talkies")
PEERS = [sys.executable, Path(__file__).with_name("peers.py")]


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    megabytes: float  # peak, of the process and its workers together

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:6.0f} MB"


def timed(command: Sequence[object], output: Path | None = None) -> Timing:
    started, peak = time.perf_counter(), 0
    with (output or Path("/dev/null")).open("w") as stdout:
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=subprocess.DEVNULL)
    watched, measured = psutil.Process(process.pid), 0.0
    while process.poll() is None:
        if time.perf_counter() - measured > 0.1:
            measured = time.perf_counter()
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [watched, *watched.children(recursive=True)]))
        time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[:4])
    return Timing(time.perf_counter() - started, peak / 2**20)


def call_seconds(call: Callable[[], object], rounds: int) -> list[float]:
    return timeit.repeat(call, number=1, repeat=rounds)


def race(title: str, commands: dict[str, Sequence[object]], rounds: int, before: Callable[[], object] = list) -> None:
    """The first command is ours. They take turns, and the best round of each counts."""
    timings: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            before()
            timings[name].append(timed(command))
    ours = min(next(iter(timings.values())))
    print(f"\n{title} (best of {rounds})")
    for name, best in ((name, min(rounds)) for name, rounds in timings.items()):
        print(f"  {name:<44}{best}  {best.seconds / ours.seconds:.2f}x the first", flush=True)
