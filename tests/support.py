"""Small inputs, and the real entry points, for tests."""

import csv
import json
import random
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
import talkies.train
from talkies.cli import app
from typer.testing import CliRunner

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "src/sample"
TINY_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
TINY = ["+experiment=genre_quick", "model.onnx=false", "trainer.max_steps=10", "trainer.validate_every=1"]
TINY += ["trainer.patience=null", "task.bootstrap=10"]
WESTERN = "The sheriff rode his horse to the ranch. Saddle up, cowboy, the cattle are in the canyon by the saloon."


def train(folder, *overrides):
    """The Hydra entry, in this process, which spares each test the imports."""
    with mock.patch.object(sys, "argv", ["train", "task.bootstrap=10", *overrides, f"hydra.run.dir={folder}"]):
        talkies.train.main()
    return folder


@contextmanager
def stopped_after_first_checkpoint():
    """As by Ctrl-C."""
    from talkies.training import loop

    save = loop.save_checkpoint

    def save_and_stop(path, *args):
        save(path, *args)
        if path.stem == "last":
            raise KeyboardInterrupt

    with mock.patch.object(loop, "save_checkpoint", save_and_stop), pytest.raises(SystemExit, match="130"):
        yield


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_text())


def run_cli(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def stamp(ms):
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"


def subrip(lines, step_ms=3000):
    return "".join(
        f"{i}\n{stamp(i * step_ms)} --> {stamp(i * step_ms + 2000)}\n{line}\n\n" for i, line in enumerate(lines, 1)
    )


def dialogue(seed, cues=80):
    """English-looking lines that share no passage with another seed's."""
    draw = random.Random(seed)
    return [
        "You and the " + " ".join("".join(draw.choices("aeioubcdfgmnprstw", k=6)) for _ in range(6)) + "."
        for _ in range(cues)
    ]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


TOPICS = {
    "sea": "ship sail captain anchor harbour wave mast deck storm island crew rope",
    "farm": "cow barn plough harvest wheat tractor fence sheep hay field goat stable",
    "court": "judge jury lawyer witness verdict trial objection evidence guilty appeal oath plea",
    "space": "rocket orbit planet astronaut galaxy comet launch moon capsule gravity alien module",
    "kitchen": "oven soup recipe flour butter onion chef pan sauce bake pepper dough",
    "hospital": "nurse surgeon patient fever bandage ward pulse injection clinic wound medicine ambulance",
}


def talk(topic, cues, seed=0):
    """Lines about one of the TOPICS."""
    draw = random.Random(f"{topic}{seed}")
    return [
        "You and the {} are with the {}, {} and {}.".format(*draw.sample(TOPICS[topic].split(), 4)) for _ in range(cues)
    ]


def scenes(seed, n_scenes=5):
    """The lines of scenes on different topics, and the index of each later scene's first line."""
    draw = random.Random(seed)
    lines = []
    boundaries = []
    for topic in draw.sample(sorted(TOPICS), n_scenes):
        boundaries.append(len(lines))
        lines += [f"Good morning, is the {TOPICS[topic].split()[0]} here?", *talk(topic, draw.randint(9, 14), seed)]
    return lines, boundaries[1:]


def with_pauses(lines, boundaries, pause_ms=20_000):
    starts = [3000 * i + pause_ms * sum(i >= boundary for boundary in boundaries) for i in range(len(lines))]
    return "".join(
        f"{i}\n{stamp(t)} --> {stamp(t + 2000)}\n{line}\n\n"
        for i, (t, line) in enumerate(zip(starts, lines, strict=True), 1)
    )


def book(chapters):
    """From a list of paragraphs for each chapter."""
    return "".join(f"CHAPTER {i}\n\n" + "\n\n".join(paragraphs) + "\n\n\n" for i, paragraphs in enumerate(chapters, 1))


def write_csv(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path
