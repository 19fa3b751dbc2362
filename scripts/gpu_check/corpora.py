"""Small made-up data for each task."""

import csv
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

TOPICS = {
    "sea": "ship sail captain anchor harbour wave mast deck storm island",
    "farm": "cow barn plough harvest wheat tractor fence sheep hay field",
    "court": "judge jury lawyer witness verdict trial evidence guilty appeal oath",
    "space": "rocket orbit planet astronaut galaxy comet launch moon capsule gravity",
}
NOUNS = "dog cat farmer sailor child".split()
VERBS = "saw took painted".split()
WORDS = sorted({*" ".join(TOPICS.values()).split(), *NOUNS, *VERBS, *"you and the are with a today . ,".split()})


def write_corpora(folder: Path) -> dict[str, str]:
    """The path for each of the configs in `conf/data`."""
    draw = random.Random(0)
    _write_films(folder / "films", draw)
    _write_dialogues(folder / "dialogues.jsonl", draw)
    _write_propositions(folder / "oie")
    ratings = [[" ".join(_lines(draw, "sea", 1 + n % 5) + _lines(draw, "court", n % 3)), -(n % 3)] for n in range(60)]
    _write_table(folder / "rated.csv", "text,bt_easiness", ratings)
    plots = [[" ".join(_lines(draw, topic, draw.randint(1, 9))), topic] for topic in sorted(TOPICS) * 25]
    _write_table(folder / "plots.csv", "plot,genres", plots)
    names = {
        "folder": "films",
        "described": "films",
        "segmented": "dialogues.jsonl",
        "propositions": "oie",
        "rated": "rated.csv",
        "huggingface": "plots.csv",
    }
    return {data: str(folder / name) for data, name in names.items()}


def write_long_films(folder: Path) -> Path:
    """Long enough that no chunk of a real recipe is padded."""
    _write_films(folder, random.Random(0), cues=150, made_up=True)
    return folder


def _lines(draw: random.Random, topic: str, count: int) -> list[str]:
    words = TOPICS[topic].split()
    return ["You and the {} are with the {}, {} and {}.".format(*draw.sample(words, 4)) for _ in range(count)]


def _write_films(folder: Path, draw: random.Random, cues: int = 20, made_up: bool = False) -> None:
    """Long films of so few words would pass for copies of each other, so those are of `made_up` ones."""
    folder.mkdir(parents=True)
    rows = []
    for n, topic in enumerate(sorted(TOPICS) * 10):
        times = (f"00:{i // 60:02}:{i % 60:02}" for i in range(cues))
        said = _lines(draw, topic, cues)
        if made_up:
            said = [" ".join("".join(draw.choices("aeioubcdfg", k=4)) for _ in range(6)) for _ in range(cues)]
        lines = zip(times, said, strict=True)
        text = "".join(f"{i}\n{time},000 --> {time},900\n{line}\n\n" for i, (time, line) in enumerate(lines, 1))
        (folder / f"film{n}.srt").write_text(text)
        split = "train" if n < 24 else "val" if n < 32 else "test"
        rows.append([f"film{n}", topic, split, _lines(draw, topic, 1)[0]])
    _write_table(folder / "labels.csv", "id,labels,split", (row[:3] for row in rows))
    _write_table(folder / "tags.csv", "id,tags", (row[:2] for row in rows))
    _write_table(folder / "plots.csv", "id,plot", (row[::3] for row in rows))


def _write_dialogues(path: Path, draw: random.Random) -> None:
    with path.open("w") as file:
        for n in range(18):
            units: list[str] = []
            boundaries = []
            for topic in draw.sample(sorted(TOPICS), 3):
                boundaries.append(len(units))
                units += _lines(draw, topic, draw.randint(3, 9))
            split = "train" if n < 12 else "val" if n < 15 else "test"
            print(json.dumps({"id": f"d{n}", "units": units, "boundaries": boundaries[1:], "split": split}), file=file)


def _write_propositions(folder: Path) -> None:
    """Sentences of several lengths, so that passes differ in how many tags they hold."""
    folder.mkdir()
    triples = [(subject, verb, thing) for subject in NOUNS for thing in NOUNS for verb in VERBS]
    sentences = [f"the {a} {verb} a {b}{' today' * (n % 7)} ." for n, (a, verb, b) in enumerate(triples)]
    tags = ["A0-B", "A0-I", "P-B", "A1-B", "A1-I", *["O"] * 7]
    blocks = ("".join(f"{word}\t2\t{tag}\n" for word, tag in zip(s.split(), tags, strict=False)) for s in sentences)
    (folder / "oie2016_train.conll").write_text("word\thead_pred_id\tlabel\n" + "\n".join(blocks))
    gold = [f"{sentence}\t{verb}\tthe {a}\ta {b}\n" for sentence, (a, verb, b) in zip(sentences, triples, strict=True)]
    (folder / "carb_dev.tsv").write_text("".join(gold[::11]))
    (folder / "carb_test.tsv").write_text("".join(gold[5::11]))


def _write_table(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
