"""What earlier versions stored still opens. `tests/stored/` has one of each format version, and never changes."""

import shutil

import pytest
from safetensors.torch import load_file
from support import ROOT, SAMPLE, subrip, talk, write
from talkies import Classifier, Library, Segmenter, build_index, describe
from talkies.models.boundary_networks.supervision import boundary_loss
from talkies.models.boundary_networks.word_network import WordNetwork
from talkies.training.checkpoints import load_checkpoint
from talkies.training.objective import WithLoss

V1 = ROOT / "tests/stored/v1"
V2 = ROOT / "tests/stored/v2"


def test_exports_of_format_1():
    [labels] = V1.glob("index/models/genres-*")
    assert Classifier(labels).classify(SAMPLE / "subtitles/scene01.srt").labels == ["Western"]
    assert len(Segmenter(V1 / "segments").segment(SAMPLE / "subtitles/scene01.srt", count=3).segments) == 3


def test_a_checkpoint_of_format_1():
    path = V1 / "checkpoint.safetensors"
    network = WordNetwork(len(load_file(path)["network/network.embeddings.weight"]), 8, 8, 1)
    assert load_checkpoint(path, WithLoss(network, boundary_loss)).step == 4


@pytest.mark.parametrize("index", [V1 / "index", V2 / "index"], ids=["format 1", "format 2"])
def test_an_index_answers_and_takes_new_works(tmp_path, index):
    library = Library(index)
    outside = write(tmp_path / "films/new.srt", subrip(talk("space", 40, "new")))
    assert [(work.id, work.title, work.year) for work in library.works][-1] == ("space", "Far Out", 1999)
    assert library.similar(outside, 1)[0].work.id == library.search("a rocket")[0].work.id == "space"
    assert describe(library, library.find("far out"))["tempo"]["mean"] == pytest.approx(11 / 3, rel=0.05)
    assert build_index(tmp_path / "films", shutil.copytree(index, tmp_path / "index")).works == 4
    assert Library(tmp_path / "index").find("far out").year == 1999
