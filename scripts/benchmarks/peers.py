"""What one would write without talkies: `peers.py parse|clean|vectorise FILE...` or `peers.py experiment FOLDER`"""

import csv
import logging
import re
import sys
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path

import chardet
import srt

NOISE = re.compile(r"<[^>]+>|\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|^- ?|^[A-Z][A-Z .]+:", re.MULTILINE)
logging.disable()


def cues(path: str) -> list[srt.Subtitle]:
    data = Path(path).read_bytes()
    return list(srt.parse(data.decode(chardet.detect(data)["encoding"] or "cp1252", "replace"), ignore_errors=True))


def parse(path: str) -> str:
    return "\n".join(cue.content for cue in cues(path))


def clean(path: str) -> str:
    return "\n".join(" ".join(NOISE.sub("", cue.content).split()) for cue in cues(path))


def read_all(read: Callable[[str], str], files: list[str]) -> list[str]:
    if len(files) == 1:
        return [read(files[0])]
    with Pool() as pool:
        return pool.map(read, files, chunksize=16)


def vectorise(files: list[str]) -> None:
    texts = read_all(parse, files)
    from sklearn.feature_extraction.text import TfidfVectorizer

    TfidfVectorizer(sublinear_tf=True).fit_transform(texts)


def experiment(folder: Path) -> None:
    """For a labels.csv with the columns imdb_id, genres and split."""
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    files = {file.stem: str(file) for file in folder.rglob("*.srt")}
    texts = read_all(clean, [files[row["imdb_id"]] for row in rows])

    import joblib
    import numpy as np
    from sklearn import feature_extraction, linear_model, metrics, multiclass, preprocessing

    genres = [set(row["genres"].split("|")) - {"Documentary", "Film-Noir", "Sport"} for row in rows]
    truth = preprocessing.MultiLabelBinarizer().fit_transform(genres)
    train, val, test = (np.flatnonzero([row["split"] == side for row in rows]) for side in ("train", "val", "test"))
    tfidf = feature_extraction.text.TfidfVectorizer(sublinear_tf=True, min_df=5, dtype=np.float32)
    each = linear_model.LogisticRegression(C=30, class_weight="balanced", solver="liblinear")
    model = multiclass.OneVsRestClassifier(each, n_jobs=-1)
    with joblib.parallel_config("threading"):  # liblinear lets go of the interpreter's lock
        model.fit(tfidf.fit_transform([texts[i] for i in train]).sorted_indices(), truth[train])
    on_val, on_test = (model.predict_proba(tfidf.transform([texts[i] for i in side])) for side in (val, test))
    cut = max(np.arange(0.2, 0.8, 0.02), key=lambda cut: metrics.f1_score(truth[val], on_val >= cut, average="micro"))
    f1 = metrics.f1_score(truth[test], on_test >= cut, average="micro")
    print(f"micro-F1 {f1:.3f}, mAP {metrics.average_precision_score(truth[test], on_test):.3f}")


if __name__ == "__main__":
    job, *paths = sys.argv[1:]
    if job == "experiment":
        experiment(Path(*paths))
    elif job == "vectorise":
        vectorise(paths)
    else:
        read_all(clean if job == "clean" else parse, paths)
