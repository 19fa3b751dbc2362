"""Small folders of films, and what an index of them answers."""

from support import subrip, talk, write
from talkies import Library, describe


def films(folder, **topics):
    for name, topic in topics.items():
        write(folder / f"{name}.srt", subrip(talk(topic, 40, name)))
    return folder


def answers(index):
    library = Library(index)
    every_view = dict.fromkeys(library.views, 1)
    near = {w.id: [(n.work.id, round(n.score, 4)) for n in library.similar(w, 5, every_view)] for w in library.works}
    hits = [(hit.work.id, round(hit.score, 4), hit.passage) for hit in library.search("a ship in a storm")]
    return near, hits, [describe(library, work)["top_words"] for work in library.works[:3]]


def counts(report):
    return report.works, report.added, report.updated, report.removed


def ids(index):
    return [work.id for work in Library(index).works]


def zero_half(path):
    """As a power failure can leave a file: its length is right, and its header may be."""
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(len(data) - len(data) // 2))
