import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from talkies.encoders.chunks import Chunking

CHUNKING = Chunking(10, [-1], [-2], pad_id=-9)


@given(st.integers(1, 300))
def test_covering_reads_every_token_in_the_fewest_unpadded_chunks(n):
    windows = CHUNKING.covering(np.arange(n))
    assert set(np.concatenate(windows)) == set(range(n))
    assert len(windows) == -(-n // 8)
    assert "attention_mask" not in CHUNKING.stack(windows)


@given(st.integers(8, 300), st.integers(1, 6), st.integers(0, 99))
def test_samples_are_full_length_and_spread_out(n, count, seed):
    windows = CHUNKING.sampled(np.arange(n), count, np.random.default_rng(seed))
    assert [len(window) for window in windows] == [8] * count
    assert all(i * (n - 7) // count <= window[0] <= (i + 1) * (n - 7) / count for i, window in enumerate(windows))


def test_short_texts_are_padded_and_masked():
    ids, mask = CHUNKING.stack([np.arange(3), np.arange(1)]).values()
    assert ids.tolist() == [[-1, 0, 1, 2, -2], [-1, 0, -2, -9, -9]]
    assert mask.tolist() == [[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]


def test_limits():
    assert np.concatenate(Chunking(10, [], [], 0, max_tokens=20).covering(np.arange(99))).tolist() == list(range(20))
    assert [window[0] for window in Chunking(10, [], [], 0, max_chunks=2).covering(np.arange(110))] == [25, 75]
