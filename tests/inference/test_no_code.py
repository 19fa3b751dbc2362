"""An export may come from anyone, so loading it must run nothing that it holds."""

import io
import json
import shutil

import numpy as np
import pytest
from support import TINY_ENCODER, train, write
from talkies import Classifier, Library, TalkiesError


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_pickled_arrays_are_refused(tfidf_run, sample_index, tmp_path):
    trap = np.array([Trap(tmp_path / "ran")])
    export, index = (shutil.copytree(folder, tmp_path / folder.name) for folder in (tfidf_run / "export", sample_index))
    np.savez(export / "model/weights.npz", **dict(np.load(export / "model/weights.npz")) | {"bias": trap})
    np.save(next(index.glob("snapshot-*/search/terms.npy")), trap)
    for load, folder in ((Classifier, export), (Library, index)):
        with pytest.raises(TalkiesError, match="damaged"):
            load(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("library", ["transformers", "sentence-transformers"])
def test_an_encoders_own_code_is_refused_even_if_the_user_would_agree(neural_run, tmp_path, monkeypatch, library):
    if library == "transformers":
        encoder = shutil.copytree(neural_run / "export", tmp_path / "export") / "model/encoder"
        own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
        write(encoder / "config.json", json.dumps(json.loads((encoder / "config.json").read_text()) | own))
    else:
        train(tmp_path, "+experiment=genre_frozen", f"model.encoder={TINY_ENCODER}", "model.onnx=false")
        encoder = tmp_path / "export/model/encoder"
        first, *rest = json.loads((encoder / "modules.json").read_text())
        write(encoder / "modules.json", json.dumps([first | {"type": "own.Model"}, *rest]))
    write(encoder / "own.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n" * 9))
    with pytest.raises(TalkiesError, match="Cannot load the encoder"):
        Classifier(tmp_path, "cpu", "torch")
    assert not (tmp_path / "ran").exists()
