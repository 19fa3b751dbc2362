import json
import subprocess

import datasets
import pytest
from support import ROOT, SAMPLE, TINY, TINY_ENCODER, WESTERN, metrics_of, read_csv, subrip, train, write
from talkies import Classifier

ENCODERS = ["genre_frozen", "genre_minilm", "genre_modernbert", "genre_tiny"]


def test_one_sweep_runs_neural_and_classical_models_on_one_split(tmp_path):
    names = ["genre_prior", "genre_quick", "genre_tfidf"]
    sweep = ["-m", f"+experiment={','.join(names)}", "trainer.max_steps=20", f"hydra.sweep.dir={tmp_path}"]
    subprocess.run([ROOT / "scripts/run", *sweep], check=True, cwd=tmp_path)
    runs = [tmp_path / f"{i}_{name}" for i, name in enumerate(names)]
    prior, *learnt = map(metrics_of, runs)
    assert prior["test"]["micro_f1"] == prior["prior"]["micro_f1"]
    assert all(metrics["test"]["map"] > prior["test"]["map"] + 0.3 for metrics in learnt)
    assert len({tuple(row["id"] for row in read_csv(run / "test_predictions.csv")) for run in runs}) == 1
    assert all((run / name).exists() for run in runs for name in ("config.yaml", "plots/precision_recall.png"))
    assert [len(Classifier(run).classify_text(WESTERN).scores) for run in runs] == [4, 4, 4]


@pytest.mark.parametrize("name", ENCODERS)
def test_encoder_experiments_run(tmp_path, name):
    small = [f"model.encoder={TINY_ENCODER}", "model.onnx=false", "trainer.max_steps=3"]
    run = train(tmp_path, f"+experiment={name}", *small)
    row = read_csv(run / "test_predictions.csv")[0]
    answer = Classifier(run).classify(SAMPLE / f"subtitles/{row['id']}.srt")
    assert answer.scores["Crime"] == pytest.approx(float(row["p(Crime)"]), abs=1e-4)


def test_a_hugging_face_dataset_with_other_labels(tmp_path):
    rows = {"text": [f"Game {n}: a goal." if n % 2 else f"Bank {n}: a loan." for n in range(30)]}
    datasets.Dataset.from_dict(rows | {"label": ["Money", "Sport"] * 15}).to_parquet(tmp_path / "news.parquet")
    run = train(tmp_path / "run", "+experiment=genre_tfidf", "data=huggingface", f"data.path={tmp_path}/news.parquet")
    assert Classifier(run).classify_text("What a goal.").labels == ["Sport"]


def test_scoring_an_export_on_a_new_folder(tfidf_run, tmp_path):
    write(tmp_path / "a.srt", subrip([WESTERN]))
    write(tmp_path / "b.srt", subrip(["The detective will arrest the suspect for murder."]))
    write(tmp_path / "labels.csv", "file;Genres\na.srt;western|Epic\nb.srt;Crime\n")
    scores = metrics_of(train(tmp_path / "run", f"score={tfidf_run}", f"data.path={tmp_path}"))
    assert scores["data"]["test"] == 2
    assert scores["test"]["map"] == 1
    assert scores["test"]["micro_recall"] == 1


def test_the_test_labels_cannot_change_the_model(tfidf_run, tmp_path):
    sides = {row["id"]: side for side in ("val", "test") for row in read_csv(tfidf_run / f"{side}_predictions.csv")}
    (tmp_path / "subtitles").symlink_to(SAMPLE / "subtitles")
    rows = [
        f"{row['id']},{'Crime' if sides.get(row['id']) == 'test' else row['genres']},{sides.get(row['id'], 'train')}\n"
        for row in read_csv(SAMPLE / "labels.csv")
    ]
    write(tmp_path / "labels.csv", "id,genres,split\n" + "".join(rows))
    run = train(tmp_path / "run", "+experiment=genre_tfidf", f"data.path={tmp_path}")
    assert json.loads((run / "export/export.json").read_text()) == json.loads(
        (tfidf_run / "export/export.json").read_text()
    )
    assert Classifier(run).classify_text(WESTERN) == Classifier(tfidf_run).classify_text(WESTERN)


def test_an_earlier_run_is_never_overwritten(tfidf_run):
    before = (tfidf_run / "config.yaml").read_text()
    with pytest.raises(SystemExit, match="holds a finished run"):
        train(tfidf_run, "+experiment=genre_prior")
    assert (tfidf_run / "config.yaml").read_text() == before


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("data.path=nowhere", "not a folder"),
        ("model.pooling=median", "choose from mean, max, attention"),
        ("model.chunk_length=9999", "takes 8 to 512"),
        ("trainer.accumulation=3", "divide evenly"),
        ("trainer.attention=flex_attention trainer.device=cpu", "needs a GPU"),
        ("trainer.attention=quick", "trainer.attention is 'quick'"),
        ("trainer.epochs=0", "above 0"),
        ("data=huggingface", r"needs a value for data\.path"),
    ],
)
def test_bad_settings_give_one_line(tmp_path, option, message):
    with pytest.raises(SystemExit, match=message):
        train(tmp_path, *TINY, *option.split())


def test_a_neural_model_is_cross_validated_too(tmp_path):
    run = train(tmp_path, *TINY, "task.folds=2")
    assert sorted(row["id"] for row in read_csv(run / "test_predictions.csv")) == [f"scene{n:02}" for n in range(1, 57)]
    assert (run / "fold1/checkpoints/best.safetensors").exists()
