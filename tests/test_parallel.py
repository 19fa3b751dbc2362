import os

import pytest
from joblib import cpu_count
from talkies import parallel


@pytest.mark.parametrize(
    ("count", "worth_s", "by_workers"), [(20, float("inf"), False), (20, 0, True), (2100, float("inf"), True)]
)
def test_many_or_slow_items_go_to_workers_and_come_back_in_order(monkeypatch, count, worth_s, by_workers):
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_S", worth_s)
    results = list(parallel.parallel_batches(lambda batch: (os.getpid(), batch), range(count), "Counting"))
    assert [item for _, batch in results for item in batch] == list(range(count))
    assert (results[-1][0] != os.getpid()) == (by_workers and cpu_count() > 1)
