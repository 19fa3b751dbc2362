import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st
from talkies.tasks.segment_metrics import boundary_f1, equal_spacing, window_errors


@st.composite
def two_segmentations(draw):
    n = draw(st.integers(4, 80))
    return n, *(np.array(sorted(draw(st.sets(st.integers(1, n - 1)))), int) for _ in range(2))


@given(two_segmentations())
def test_pk_and_windowdiff_agree_with_segeval(case):
    n, true, found = case
    reference, hypothesis = (np.diff([0, *boundaries, n]).tolist() for boundaries in (true, found))
    expected = [float(metric(hypothesis, reference)) for metric in (segeval.pk, segeval.window_diff)]
    assert window_errors(n, true, found) == pytest.approx(expected)


def test_a_true_boundary_is_matched_once():
    true = np.array([10, 20])
    found = np.array([9, 11, 20, 30])
    assert [boundary_f1(true, found, tolerance) for tolerance in (0, 1)] == pytest.approx([2 / 6, 4 / 6])


@given(st.integers(1, 200), st.integers(1, 300))
def test_equal_spacing_gives_the_count_in_even_lengths(n, count):
    lengths = np.diff([0, *equal_spacing(n, count), n])
    assert len(lengths) == min(n, count)
    assert np.ptp(lengths) <= 1
