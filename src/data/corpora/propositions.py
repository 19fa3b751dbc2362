"""Open information extraction data: OIE2016 to learn from, and CaRB to score on."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ...errors import TalkiesError, UnreadableError
from ...settings import Location
from ..reading.decoding import decode
from ..reading.files import Source

Sentence = tuple[str, ...]


@dataclass(frozen=True)
class Proposition:
    relation: str
    arguments: tuple[str, ...]
    confidence: float = 1.0


@dataclass
class PropositionCorpus:
    tagged: dict[Sentence, list[tuple[int, list[str]]]]  # each predicate's head, and a BIO tag for every word
    gold: dict[str, dict[Sentence, list[Proposition]]]  # val and test
    source: str


def load_propositions(path: Location) -> PropositionCorpus:
    folder = Path(path).expanduser()
    gold = {side: _read_carb(folder / f"carb_{name}.tsv") for side, name in (("val", "dev"), ("test", "test"))}
    held_out = {_letters(sentence) for sentences in gold.values() for sentence in sentences}
    tagged = _read_conll(folder / "oie2016_train.conll")
    return PropositionCorpus({s: tags for s, tags in tagged.items() if _letters(s) not in held_out}, gold, folder.name)


def _letters(sentence: Sentence) -> str:
    """The two sets cut some words differently."""
    return "".join(filter(str.isalnum, "".join(sentence)))


def _rows(path: Path) -> list[list[str]]:
    try:
        return [line.split("\t") if line.strip() else [] for line in decode(Source(path).read()).splitlines()]
    except UnreadableError as error:
        raise TalkiesError(f"{path}: {error}") from error


def _read_conll(path: Path) -> dict[Sentence, list[tuple[int, list[str]]]]:
    header, *rows = _rows(path)
    tagged = defaultdict(list)
    try:
        word, head, label = map(header.index, ("word", "head_pred_id", "label"))
        for block in (list(block) for filled, block in groupby(rows, bool) if filled):
            tagged[tuple(row[word] for row in block)].append((int(block[0][head]), [row[label] for row in block]))
    except (ValueError, IndexError) as error:
        raise TalkiesError(f"{path} needs tab-separated columns word, head_pred_id and label.") from error
    return tagged


def _read_carb(path: Path) -> dict[Sentence, list[Proposition]]:
    gold = defaultdict(list)
    for row in filter(None, _rows(path)):
        if len(row) < 2:
            raise TalkiesError(
                f"{path} needs a sentence, a relation and its arguments on each line, set apart by tabs."
            )
        # As in CaRB's own scorer, a context ("C: he said") is not an argument.
        arguments = tuple(cell.strip() for cell in row[2:] if cell.strip() and "C: " not in cell)
        gold[tuple(row[0].split())].append(Proposition(row[1].strip(), arguments))
    return gold
