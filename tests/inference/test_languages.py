import random
from zlib import crc32

import numpy as np
import pytest
from support import subrip, train, write, write_csv
from talkies import Classifier
from talkies.data.corpora.duplicates import sketch
from talkies.data.language import language_of, main_languages
from talkies.data.word_counts import count_words
from talkies.features.words import hash_words, split_words

# For each language: what joins words, a sentence, and words about the sea and about a farm.
LANGUAGES = {
    "fr": (
        " ",
        "Je ne sais pas pourquoi nous avons vu",
        "bateau voile ancre vague marin",
        "vache grange blé champ âne",
    ),
    "de": (" ", "Ich weiß nicht, warum wir schon über", "Schiff Segel Anker Welle Hafen", "Kuh Stall Weizen Feld Esel"),
    "ru": (" ", "Я не знаю, почему мы видели", "корабль парус якорь волна порт", "корова сарай рожь поле осёл"),
    "zh": ("", "我们不知道他为什么没有看到", "轮船 大海 水手 波浪 港口", "奶牛 谷仓 小麦 田地 农民"),
    "ja": ("", "わたしたちがきのう見たのは", "ふね うみ みなと なみ いかり", "うし はたけ こむぎ にわとり ひつじ"),
    "th": ("", "ฉันไม่รู้ว่าทำไมเราถึงเห็น", "เรือ ทะเล คลื่น สมอ เกาะ", "วัว ทุ่งนา ข้าว ไก่ แพะ"),
}


def film(language, label, seed):
    joiner, sentence, sea, farm = LANGUAGES[language]
    draw = random.Random(f"{language}{label}{seed}")
    words = (sea if label == "sea" else farm).split()
    # Long lines in a random order, so that no two films share a cue.
    return subrip(joiner.join(draw.sample([*draw.choices(words, k=9), sentence], 10)) for _ in range(15))


def trained(tmp_path, splits):
    """`splits` has the language and split of each pair of films."""
    rows = []
    for seed, (language, split) in enumerate(splits):
        for label in ("sea", "farm"):
            write(tmp_path / f"films/{label}{seed}.srt", film(language, label, seed))
            rows.append([f"{label}{seed}.srt", label, split])
    write_csv(tmp_path / "films/labels.csv", "file,labels,split", rows)
    return Classifier(train(tmp_path / "run", "+experiment=genre_tfidf", f"data.path={tmp_path / 'films'}"))


def test_a_model_learns_and_reads_each_of_its_training_languages(tmp_path):
    learnt = ["fr", "de", "zh", "ja", "th"]
    splits = [(language, split) for language in learnt for split in ("train", "train", "train", "val")]
    classifier = trained(tmp_path, [*splits, ("ru", "test"), ("ru", "test")])
    assert sorted(classifier.manifest.languages) == sorted(learnt)
    for language in learnt:
        for label in ("sea", "farm"):
            assert classifier.classify_text(film(language, label, 99)).labels == [label], language
    assert "seems to be ru" in classifier.classify_text(film("ru", "sea", 99)).note
    assert "too short" in classifier.classify_text("轮船").note


def test_a_stray_file_does_not_add_a_language():
    assert main_languages(["en"] * 10 + ["fr"], [500] * 11) == ["en"]
    assert main_languages(["en"] * 995 + ["fr"] * 5, [500] * 1000) == ["en", "fr"]
    assert main_languages(["en"] * 995 + ["fr"] * 5, [20] * 1000) == ["en"]


@pytest.mark.parametrize(("text", "language"), [("मुझे नहीं पता कि वह कहाँ है", "hi"), ("ខ្ញុំមិនដឹងទេ", "km")])
def test_languages_with_a_script_of_their_own(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们用iPhone拍，好。", "我们 们用 iphone 拍 好"),
        ("コーヒーです", "コー ーヒ ヒー ーで です"),
        ("ที่นี่ดี", "ที่นี่ นี่ดี"),
        ("वह कहाँ है।", "वह कहाँ है"),
        ("“Don’t”—the café's 2nd_floor…", "don t the café s 2nd floor"),
    ],
)
def test_words_in_each_script(text, words):
    assert hash_words(split_words(text)).tolist() == [crc32(word.encode()) for word in words.split()]


def test_word_counts():
    assert count_words("It’s a café - no?") == 5
    assert count_words("火车五分钟以后就要开了，我们快走吧。 OK") == 10
    assert count_words("。好") == 1


@pytest.mark.parametrize("letters", ["กขคงจฉชซญดตถทนบปผพฟมยรลวสหอ", "あいうえおかきくけこさしすせそたちつてと"])
def test_texts_that_share_only_words_are_not_duplicates(letters):
    draw = random.Random(0)
    vocabulary = ["".join(draw.choices(letters, k=10)) for _ in range(200)]
    first, second = (draw.choices(vocabulary, k=500) for _ in range(2))
    passages = sketch("".join(first))
    assert np.isin(passages, sketch("".join(second))).mean() < 0.05
    assert np.isin(passages, sketch("、\n".join(first))).all()
