import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE, TINY_ENCODER
from talkies.encoders.tokens import token_step
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import AutoTokenizer

PIECES = [*" \n\t'.,-1é\u0301\u2003中😀", "  ", " ", " ", "the", "You", "n't", "sheriff", "[MASK]", "'ll"]


def trained(cutter):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = cutter
    tokenizer.normalizer = normalizers.NFC()
    trainer = trainers.BpeTrainer(vocab_size=900, initial_alphabet=pre_tokenizers.ByteLevel.alphabet())
    tokenizer.train(list(map(str, sorted(SAMPLE.glob("*/*.srt")))), trainer)
    tokenizer.add_tokens(["  ", AddedToken("[MASK]", lstrip=True)])
    return tokenizer


@pytest.fixture(scope="module", params=["wordpiece", "bytes", "bytes with a first space", "across words"])
def tokenizer(request):
    if request.param == "wordpiece":
        return AutoTokenizer.from_pretrained(TINY_ENCODER).backend_tokenizer
    return trained(
        pre_tokenizers.ByteLevel(add_prefix_space="space" in request.param, use_regex=request.param != "across words")
    )


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4))
def test_remembered_words_give_the_tokenisers_own_ids(tokenizer, texts):
    texts = [*texts, "You and the sheriff are in the saloon."]
    expected = [tokenizer.encode(text.replace("\n", " "), add_special_tokens=False).ids for text in texts]
    assert [row["ids"].tolist() for row in token_step(tokenizer).compute(texts)] == expected
