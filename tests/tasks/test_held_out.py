"""Rows marked test stay test in every task, and nothing in them reaches the model."""

import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    TINY_ENCODER,
    TOPICS,
    metrics_of,
    read_csv,
    run_cli,
    scenes,
    subrip,
    talk,
    train,
    with_pauses,
    write,
    write_csv,
)
from talkies.data.corpora.splits import Items, assign_splits, hashed_splits
from talkies.harness.splitting import training_splits
from talkies.tasks.words import WordTask

N_ROWS = 36
TEST_ROWS = range(0, N_ROWS, 4)


def rows(variant):
    """Each row's id, its mark, and a number from which its text and truth are made. Variants differ in test alone."""
    return [(f"r{n}", "test", n + 101 * variant) if n in TEST_ROWS else (f"r{n}", "", n) for n in range(N_ROWS)]


def topic(number):
    return sorted(TOPICS)[number % 3]


def name(number):
    stem = "".join(random.Random(number).choices("bdlmnrstaeiou", k=6))
    return "B" + stem + ("ina" if number % 3 else "ord")


def gender(number):
    return "female" if number % 3 else "male"


def films(folder, variant):
    """In the second variant, test films have a label and a tag that no other has."""
    table = []
    for id, mark, number in rows(variant):
        lines = talk(topic(number), 8, number) + talk(sorted(TOPICS)[number % 5], 6, number + 500)
        write(folder / f"{id}.srt", subrip([f"{line[:-1]}, {name(number)}." for line in lines]))
        label = "new" if number > 120 else topic(number)
        tags = f"{label}|{sorted(TOPICS)[number % 5]}"
        table.append([id, mark, label, tags, f"A story of a {TOPICS[topic(number)].split()[number % 12]}."])
    write_csv(folder / "labels.csv", "id,split,labels,tags,plot", table)
    return [f"data.path={folder}"]


def paused_films(folder, variant):
    for id, _, number in rows(variant):
        write(folder / f"{id}.srt", with_pauses(*scenes(number, 3)))
    write_csv(folder / "labels.csv", "id,split", [row[:2] for row in rows(variant)])
    return [f"data.path={folder}"]


def dialogues(folder, variant):
    lines = []
    for id, mark, number in rows(variant):
        units, boundaries = scenes(number, 3)
        lines.append(json.dumps({"id": id, "units": units, "boundaries": boundaries, "split": mark}))
    return [f"data.path={write(folder / 'talk.jsonl', chr(10).join(lines))}", "data.val_ids='r2[1235]'"]


def excerpts(folder, variant):
    table = [[id, mark, " ".join(talk(topic(n), 6, n)), n % 3 + n / 100] for id, mark, n in rows(variant)]
    return [f"data.path={write_csv(folder / 'rated.csv', 'id,split,text,bt_easiness', table)}", "data.val_share=0.3"]


def names(folder, variant):
    table = [[name(number), mark, gender(number)] for _, mark, number in rows(variant)]
    return [f"data.path={write_csv(folder / 'names.csv', 'name,split,gender', table)}"]


def leads(folder, variant):
    names_run = train(folder.parent / f"names{variant}", "+experiment=words", *names(folder.parent, 0))
    table = [[id, mark, name(number), gender(number)] for id, mark, number in rows(variant)]
    write_csv(folder.parent / "leads.csv", "id,split,lead,lead_gender", table)
    return [*films(folder, variant), f"data.table={folder.parent}/leads.csv", f"model.names={names_run}"]


def propositions(folder, variant):
    def sentences(numbers):
        return [["the", name(n), ("saw", "took")[n % 2], name(n + 1), "."] for n in numbers]

    tags = ["A0-B", "A0-I", "P-B", "A1-B", "O"]
    blocks = ["".join(f"{word}\t2\t{tag}\n" for word, tag in zip(s, tags, strict=True)) for s in sentences(range(16))]
    write(folder / "oie2016_train.conll", "word\thead_pred_id\tlabel\n" + "\n".join(blocks))
    for side, numbers in (("dev", range(20, 24)), ("test", [30 + n + 101 * variant for n in TEST_ROWS])):
        lines = (f"{' '.join(s)}\t{s[2]}\t{' '.join(s[:2])}\t{s[3]}\n" for s in sentences(numbers))
        write(folder / f"carb_{side}.tsv", "".join(lines))
    return [f"data.path={folder}"]


def exported(run):
    """All but the card, which holds the test scores. An archive is opened, since it holds the time too."""
    content = {}
    for file in (run / "export").rglob("*.*"):
        key = str(file.relative_to(run))
        if file.suffix == ".npz":
            with np.load(file) as arrays:
                content |= {f"{key} {name}": array.tobytes() for name, array in arrays.items()}
        elif file.name != "README.md":
            content[key] = file.read_bytes()
    return content


BRIEFLY = [f"model.encoder={TINY_ENCODER}", "trainer.max_steps=2", "trainer.batch_size=8"]
CASES = {
    "labels": (films, ["+experiment=genre_ridge"]),
    "segments of films": (paused_films, ["+experiment=segment_tiling", "model.w=0", "model.k=[2,4]"]),
    "segments of dialogues": (dialogues, ["+experiment=segment_tiling", "model.w=0", "model.k=[2,4]"]),
    "similarity": (films, ["+experiment=similarity_fast"]),
    "search": (films, ["+experiment=search_static", "model.width=8", *BRIEFLY]),
    "level": (excerpts, ["+experiment=level_formulas"]),
    "words": (names, ["+experiment=words"]),
    "lead": (leads, ["+experiment=lead"]),
    "propositions": (propositions, ["+experiment=oie_tagger", *BRIEFLY]),
}


@pytest.mark.parametrize("case", CASES)
def test_test_rows_are_the_test_set_and_cannot_change_the_model(tmp_path, case):
    make_data, options = CASES[case]
    first, second = (
        train(tmp_path / f"run{variant}", *options, *make_data(tmp_path / f"data{variant}", variant))
        for variant in (0, 1)
    )
    tested = {row["id"] for row in read_csv(first / "test_predictions.csv")}
    assert len(tested) == len(TEST_ROWS)
    if case != "propositions":
        assert tested == {name(n) if case == "words" else f"r{n}" for n in TEST_ROWS}
    assert read_csv(first / "test_predictions.csv") != read_csv(second / "test_predictions.csv")
    assert metrics_of(first).get("val") == metrics_of(second).get("val")
    assert exported(first) == exported(second)
    assert run_cli("report", first, second).stdout.count("Ranked by") == 2


marked_items = st.lists(
    st.tuples(st.sampled_from("abcdefghijklmnop"), st.sampled_from([None, None, "train", "val", "test"])), max_size=20
)


@given(marked_items)
def test_every_splitter_keeps_the_marks_and_keeps_copies_on_one_side(items):
    items += [(f"blank{n}", None) for n in range(12)]
    keys = [key for key, _ in items]
    marks = [mark for _, mark in items]
    exported, *folds = training_splits(
        WordTask(metric="accuracy", bootstrap=0, folds=2), Items("", keys, keys, keys, marks)
    )
    by_run = np.full(len(keys), "dropped")
    for side, rows in vars(exported).items():
        by_run[rows] = side
    assert all(set(fold.train) | set(fold.test) == set(exported.train) for fold in folds)
    groups = np.unique(keys, return_inverse=True)[1]
    for sides in (
        hashed_splits(keys, marks, 0.2, 0.2),
        assign_splits(marks, np.ones((len(keys), 1), bool), groups, {"val": 0.2, "test": 0.2}, 0),
        by_run,
    ):
        for key, mark, side in zip(keys, marks, sides, strict=True):
            if mark == "test" or (mark == "val" and (key, "test") not in items):
                assert side == mark
            assert len(set(sides[np.array(keys) == key]) - {"dropped"}) == 1


def test_data_that_is_all_test_is_scored_whole_and_fitted_to_only_if_there_is_no_other(tmp_path):
    mixed = dialogues(tmp_path, 0)[0].removeprefix("data.path=")
    records = [json.loads(line) for line in (tmp_path / "talk.jsonl").read_text().splitlines()]
    lines = [json.dumps(r | {"id": f"x{r['id']}", "units": ["Hi.", *r["units"]], "split": "test"}) for r in records]
    all_test = write(tmp_path / "all.jsonl", "\n".join(lines))
    tiling = ["+experiment=segment_tiling", "model.w=0", "model.k=2"]
    both = train(tmp_path / "both", *tiling, f"data.path=[{mixed},{all_test}]")
    assert metrics_of(both)["data"]["test"] == N_ROWS + len(TEST_ROWS)
    alone = train(tmp_path / "alone", *tiling, f"data.path={all_test}")
    n_fitted = metrics_of(alone)["data"]["train"] + metrics_of(alone)["data"]["val"]
    for fitted, n_scored in ((both, N_ROWS), (alone, N_ROWS - n_fitted)):
        scored = train(fitted / "scored", tiling[0], f"score={fitted}", f"data.path={all_test}")
        assert metrics_of(scored)["data"]["test"] == n_scored
