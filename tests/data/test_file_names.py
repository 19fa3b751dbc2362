"""Which files a label table's row names."""

import os

import pytest
from support import dialogue, subrip, write
from talkies import Cleaning
from talkies.data.corpora.folder import load_every_work, load_folder


def corpus_of(folder, rows, files):
    for seed, name in enumerate(files):
        write(folder / name, subrip(dialogue(seed, cues=20 + 5 * seed)))  # the later file is the better version
    write(folder / "labels.csv", "id,labels\n" + "".join(f"{row},x\n" for row in rows))
    return load_folder(folder, Cleaning())


def found(corpus, kind):
    return [finding.name for finding in corpus.findings if finding.kind == kind]


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("Saw", "Saw.II.srt"),
        ("Saw", "Saw.VI.srt"),
        ("saw", "saw.vi.srt"),
        ("Saw", "Saw.III.en.srt"),
        ("Saw", "Saw.II"),
        ("Rocky", "Rocky (2).srt"),
        ("Ip", "Ip.Man.srt"),
        ("The.Big", "The.Big.Red.One.srt"),
        ("AB", "ABCD 2.srt"),
    ],
)
def test_another_film_is_no_version_even_if_the_first_is_missing(tmp_path, title, other):
    corpus = corpus_of(tmp_path / "both", [title], [f"{title}.srt", other])
    assert corpus.texts.document(0).units == dialogue(0, cues=20)
    assert found(corpus, "unlisted") == [other]
    corpus = corpus_of(tmp_path / "sequel", [title, "z"], ["z.srt", other])
    assert found(corpus, "missing") == [title]


def test_a_word_is_a_tag_only_when_nothing_else_fits(tmp_path):
    corpus = corpus_of(tmp_path, ["Bring", "Rocco"], ["Bring.srt", "Bring.It.srt", "Rocco.it.srt"])
    assert [entry.id for entry in corpus.entries] == ["Bring", "Rocco"]
    assert found(corpus, "unlisted") == ["Bring.It.srt"]


@pytest.mark.parametrize(
    "version",
    ["Up 2009.EN.srt", "Up 2009.pt-BR.forced.srt", "Up 2009.eng.hi.srt", "Up 2009 (2).srt", "Up 2009.cd1.en.srt"],
)
def test_versions_are_found(tmp_path, version):
    corpus = corpus_of(tmp_path, ["Up 2009"], ["Up 2009.srt", version])
    assert found(corpus, "version") == ["Up 2009.srt"]


def test_a_file_goes_to_the_row_that_names_it_best(tmp_path):
    files = ["Tess.srt", "Tess.de.srt", "1933/Kong.srt", "2005/Kong.srt", "Saw/one.srt", "Saw/Saw 2/two.srt"]
    corpus = corpus_of(tmp_path, ["Tess", "Tess.de", "Kong", "2005/Kong", "Saw", "Saw 2"], files)
    assert len(corpus.entries) == 6
    assert corpus.findings == []


def test_a_latin_1_name_is_found_by_its_letters(tmp_path):
    corpus = corpus_of(tmp_path, ["Amélie"], [os.fsdecode(b"Am\xe9lie.srt")])
    assert corpus.findings == []
    (tmp_path / "labels.csv").unlink()
    assert load_every_work(tmp_path).entries[0].id == "Amélie"
