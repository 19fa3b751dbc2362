"""Each text is cached by its content, the settings and the code."""

import os
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from indexes import films, zero_half
from support import ROOT, subrip, write
from talkies import Cleaning, Document
from talkies.data.cache.results import cached_table
from talkies.data.cache.stored import store_documents
from talkies.data.corpora.folder import load_folder
from talkies.data.texts import Step


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TALKIES_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def as_document(text):
    return Document("", [text])


def stored(*texts):
    return store_documents(texts, as_document, texts)


def code_points(seen, texts):
    seen += texts
    return [{"points": list(map(ord, text))} for text in texts]


def derive(*texts, settings=None):
    """Checks the rows, and returns the texts that had to be computed."""
    seen = []
    step = Step("points", partial(code_points, seen), {"points": "int32[]"}, settings, parallel=False)
    assert ["".join(map(chr, row["points"])) for row in stored(*texts).derive(step)] == list(texts)
    return seen


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def test_only_new_texts_are_computed_in_whichever_corpus(cache):
    assert derive("a", "b", "a", "") == ["a", "b", ""]
    assert derive("c", "b", "a") == ["c"]
    assert derive("b", "c") == []
    assert derive("b", settings=2) == ["b"]


def test_rows_keep_their_types_and_are_views_of_the_mapped_file(cache):
    row = {"n": np.int64(3), "name": "é", "names": ["x", "y"], "ids": [2**63], "none": None, "empty": []}
    columns = {"n": "int64", "name": "string", "names": "string[]", "ids": "uint64[]", "none": "int32[]"}
    [found] = stored("a").derive(Step("typed", lambda texts: [row], columns | {"empty": "float32[]"}))
    ids = found.pop("ids")
    empty = found.pop("empty")
    assert found == {"n": 3, "name": "é", "names": ["x", "y"], "none": None}
    assert ids.tolist() == [2**63]
    assert ids.dtype == np.uint64
    assert empty.shape == (0,)
    assert ids.flags.aligned
    assert not ids.flags.owndata


def test_a_step_on_documents_sees_an_edit_of_the_times_alone(cache, tmp_path):
    starts = Step("starts", lambda docs: [{"ms": d.start_ms} for d in docs], {"ms": "int64[]"}, documents=True)
    last = Step("last", lambda rows: [{"ms": row["ms"][-1]} for row in rows], {"ms": "int64"}, after=starts)
    for step_ms in (3000, 4000):
        write(tmp_path / "films/a.srt", subrip(["Yes.", "No."], step_ms))
        texts = load_folder(tmp_path / "films", Cleaning(), require_labels=False).texts
        assert list(texts.derive(last)) == [{"ms": 2 * step_ms}]


def zero_middle(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(8))


@pytest.mark.parametrize("harm", [zero_half, zero_middle, lambda path: os.truncate(path, 999)])
def test_damaged_files_are_computed_again(cache, harm):
    texts = [letter * 500 for letter in "abc"]
    derive(*texts)
    for file in cache.glob("*/*.records"):
        harm(file)
    assert derive(*texts) != []
    assert derive(*texts) == []

    def table():
        return cached_table("numbers", "key", lambda: [pa.record_batch({"n": np.arange(1, 1001)})])["n"].to_pylist()

    table()
    harm(next(cache.glob("numbers-*/table.arrow")))
    assert table() == list(range(1, 1001))


def test_the_cache_keeps_to_its_size_by_dropping_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setenv("TALKIES_CACHE_GB", "0.0001")
    mine = write(cache / f"notes-{'0' * 32}" / "mine.txt", "mine")
    a, b, c = (letter * 10_000 for letter in "abc")  # two of these fit
    derive(a), derive(b)
    for entry in cache.iterdir():
        os.utime(entry, (0, 0))
    derive(a), derive(c)
    assert size(cache) <= 100_000
    assert derive(a, c) == []
    assert derive(b) == [b]
    derive("d" * 50_000)
    assert size(cache) <= 100_000
    assert mine.exists()


def test_many_edits_leave_few_files(cache):
    texts = [f"text {n}" for n in range(40)]
    for count in range(1, 41):
        assert derive(*texts[:count]) == [texts[count - 1]]
    assert len(list(cache.glob("points-*"))) < 10


def test_a_step_follows_the_code_that_it_runs_and_not_its_comments(cache, tmp_path):
    package = tmp_path / "code/talkies"
    shutil.copytree(ROOT / "src", package, ignore=shutil.ignore_patterns("shipped", "sample"))
    (package / "shipped").symlink_to(ROOT / "src/shipped")
    films(tmp_path / "films", a="sea")

    def index():
        """The steps that were computed, and the index's first line of dialogue."""
        before = set(cache.glob("*"))
        code = "import talkies as t; t.build_index('../films', '../index'); i = t.Library('../index'); "
        code += "print(i.document(i.works[0]).units[0])"
        line = subprocess.check_output([sys.executable, "-c", code], cwd=package.parent, text=True)
        return {entry.name.rpartition("-")[0] for entry in set(cache.glob("*")) - before}, line

    def append(file, code):
        write(package / file, (package / file).read_text() + code)

    steps, line = index()
    assert {"documents", "facts", "passages"} < steps
    append("data/reading/cleaning.py", '# A comment.\n"""And a docstring."""\n')
    write(package / "data/unused.py", "UNUSED = 1\n")
    assert index() == (set(), line)
    append("features/running_words.py", "CHANGED = True\n")
    steps, _ = index()
    assert "passages" in steps
    assert "documents" not in steps
    append(
        "data/reading/cleaning.py",
        "clean = clean_cues\nclean_cues = lambda *given: list(map(str.upper, clean(*given)))\n",
    )
    assert index()[1] == line.upper()
