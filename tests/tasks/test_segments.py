import json

import pytest
from support import (
    TINY_ENCODER,
    book,
    json_lines,
    metrics_of,
    read_csv,
    run_cli,
    scenes,
    train,
    with_pauses,
    write,
    write_csv,
)
from talkies import Segmenter
from talkies.data.corpora.propositions import Proposition
from talkies.features.words import split_words
from talkies.models.protocols import Runtime
from talkies.models.tagger.weights import weight_step
from talkies.tasks.propositions import match, sentence_scores

TILING = ["+experiment=segment_tiling", f"model.encoder={TINY_ENCODER}", "model.w=0", "model.k=[2,4]"]


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    for seed in range(30):
        write(folder / f"tt{seed:07}.srt", with_pauses(*scenes(seed)))
    return folder


@pytest.fixture(scope="module")
def tagger_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oie")
    nouns = "dog cat farmer sailor child judge".split()
    verbs = "saw took painted sold".split()
    sentences = [f"the {a} {verb} a {b} today ." for a in nouns for b in nouns for verb in verbs]
    tags = ["A0-B", "A0-I", "P-B", "A1-B", "A1-I", "O", "O"]
    blocks = ["".join(f"{word}\t2\t{tag}\n" for word, tag in zip(s.split(), tags, strict=True)) for s in sentences]
    write(folder / "oie2016_train.conll", "word\thead_pred_id\tlabel\n" + "\n".join(blocks))
    for name, some in (("dev", sentences[::11]), ("test", sentences[5::11])):
        rows = ([s, s.split()[2], " ".join(s.split()[:2]), " ".join(s.split()[3:5])] for s in some)
        write(folder / f"carb_{name}.tsv", "".join("\t".join(row) + "\n" for row in rows))
    options = [f"model.encoder={TINY_ENCODER}", "trainer.lr=1e-3", "trainer.epochs=4"]
    return train(folder / "run", "+experiment=oie_tagger", f"data.path={folder}", *options)


def assert_the_export_answers_as_the_run_did(run, films):
    row = read_csv(run / "test_predictions.csv")[0]
    found = Segmenter(run).segment(films / f"{row['id']}.srt", text_only=True)
    assert "|".join(map(str, found.boundaries)) == row["boundaries"]


@pytest.mark.parametrize("representation", ["counts", "trained", "pretrained", "sentences"])
def test_tiling_beats_the_trivial_baselines_with_each_representation(films, tmp_path, representation):
    run = train(
        tmp_path,
        *TILING,
        f"data.path={films}",
        f"model.representation={representation}",
        "task.oracle=true",
        "model.nested=[false,true]",
    )
    metrics = metrics_of(run)
    none, equal, oracle = metrics["baselines"].values()
    assert none["found"] == 0
    assert equal["found"] == 4
    assert metrics["test"]["true"] == 4
    assert metrics["test"]["pk"] < none["pk"]
    assert oracle["balance"] >= metrics["test"]["balance"] > equal["balance"]
    assert_the_export_answers_as_the_run_did(run, films)


@pytest.mark.parametrize(
    "options",
    [
        [
            "+experiment=segment_words",
            "model.word_vectors=null",
            "model.width=32",
            "model.layers=2",
            "trainer.max_steps=60",
            "trainer.validate_every=30",
        ],
        [
            "+experiment=segment_tiny",
            "model.chunk_length=48",
            "trainer.batch_size=8",
            "trainer.max_steps=50",
            "trainer.validate_every=9",
        ],
    ],
)
def test_learned_segmenters_find_the_pauses_from_the_text(films, tmp_path, options):
    run = train(tmp_path / "run", *options, f"data.path={films}")
    assert metrics_of(run)["test"]["f1"] > 0.9
    assert_the_export_answers_as_the_run_did(run, films)
    again = train(tmp_path / "again", options[0], f"score={run}", f"data.path={films}")
    assert metrics_of(again)["test"] == metrics_of(run)["test"]


def test_the_pause_setting_changes_the_truth_and_not_the_answer(films, tmp_path):
    fixed = [*TILING, f"data.path={films}", "model.k=4", "model.smoothing=0", "model.cutoff=0"]
    a, b = (read_csv(train(tmp_path / str(p), *fixed, f"data.pause={p}") / "test_predictions.csv") for p in (5, 30))
    assert [row["boundaries"] for row in a] == [row["boundaries"] for row in b]
    assert {row["true"] for row in a} == {"4.0"}
    assert {row["true"] for row in b} == {"0.0"}


def test_books_are_told_their_count_and_episodes_are_split_by_name(tmp_path):
    episodes = []
    for seed in range(12):
        lines, boundaries = scenes(seed)
        chapters = [lines[start:end] for start, end in zip([0, *boundaries], [*boundaries, None], strict=True)]
        write(tmp_path / f"books/novel{seed}.txt", book([[f"{line} " * 8 for line in some] for some in chapters]))
        episodes.append({"id": f"s{seed % 3}e{seed}", "units": lines, "boundaries": boundaries})
    path = write(tmp_path / "show.jsonl", "\n".join(map(json.dumps, episodes)))
    run = train(
        tmp_path / "run", *TILING, f"data.path=[{tmp_path}/books,{path}]", "data.val_ids=s1", "data.test_ids=s2"
    )
    rows = read_csv(run / "test_predictions.csv")
    assert {row["id"] for row in rows if row["source"] == "show.jsonl"} == {"s2e2", "s2e5", "s2e8", "s2e11"}
    assert {(row["found"], row["true"]) for row in rows if row["source"] == "books"} == {("4.0", "4.0")}


def test_a_films_vectors_start_from_its_novel(films, tmp_path):
    write(tmp_path / "novel.txt", " ".join(line for seed in range(40) for line in scenes(seed)[0]))
    table = write_csv(tmp_path / "adaptations.csv", "file,imdb_id", [["novel.txt", f"tt{n:07}"] for n in range(14)])
    run = train(
        tmp_path / "run", *TILING, f"data.path={films}", "model.representation=trained", f"data.adaptations={table}"
    )
    assert all(int(row["id"][2:]) < 14 for row in read_csv(run / "test_predictions.csv"))
    assert metrics_of(run)["test"]["near_f1"] > 0.8


def test_the_tagger_learns_and_never_from_a_held_out_sentence(tagger_run):
    metrics = metrics_of(tagger_run)
    assert metrics["test"]["f1"] > 0.9
    assert sum(metrics["data"][side] for side in ("train", "val", "test")) == 144


def test_propositions_weigh_the_words_of_tiling(tagger_run, films, tmp_path):
    text = "¶ the dog saw a cat today .\n\nit's Zoë’s 3rd—try"
    [row] = weight_step(tagger_run / "export/model", Runtime("cpu")).compute([text])
    assert row["weights"][:6].tolist() == [1, 1, 1, 1, 1, 0]
    assert len(row["weights"]) == len(split_words(text))
    run = train(
        tmp_path, *TILING, f"data.path={films}", f"model.extractor={tagger_run}", "data.most.test=2", "data.most.val=2"
    )
    assert (run / "export/model/extractor").is_dir()
    assert_the_export_answers_as_the_run_did(run, films)


def test_carb_counts_shared_words_slot_by_slot():
    gold = Proposition("was born in", ("Ann Lee", "Rome", "in 1950"))
    assert match(gold, Proposition("born", ("Ann", "Rome today"))) == (3 / 4, 3 / 8)
    assert match(gold, Proposition("died", ("Ann Lee", "Rome in 1950"))) == (0, 0)
    assert match(Proposition("said", ("he", "go home")), Proposition("said", ("go home", "he"))) == (1, 1)
    assert sentence_scores([gold], [gold, gold]) == {"precision_sum": 1, "extracted": 2, "recall_sum": 1, "gold": 1}


def test_a_leaderboard_ranks_lower_pk_first_and_keeps_tasks_apart(films, tfidf_run, tmp_path):
    for cutoff in (0, 9):
        train(tmp_path / str(cutoff), *TILING, f"data.path={films}", "task.metric=pk", f"model.cutoff={cutoff}")
    result = run_cli(
        "report", tmp_path, tfidf_run, "--json", "--compare", "model.cutoff", "--html", tmp_path / "page.html"
    )
    labels, best, worst = json_lines(result)
    assert labels["task"] == "labels"
    assert best["model.cutoff"] == 0
    assert worst["found"] == 0
    assert worst["against_first_mean"] == pytest.approx(worst["pk"] - best["pk"])
    assert "(no boundaries)" in (tmp_path / "page.html").read_text()


def test_a_model_of_another_task_is_refused(tfidf_run):
    with pytest.raises(Exception, match="a model for labels, and this needs one for segments"):
        Segmenter(tfidf_run)
