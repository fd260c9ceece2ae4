import threading
import time

import pytest

from guiapp.detection.parallel_jobs import run_in_parallel, when_admitted
from guiapp.runtime.thread_policy import thread_policy
from guiapp.runtime.work import Progress


@pytest.fixture(autouse=True)
def eight_cores(monkeypatch):
    monkeypatch.setattr(thread_policy, "cores", 8)
    monkeypatch.setattr(thread_policy, "turn_seconds", 0.001)


def crowd(index, present):
    """The most jobs that it saw under way, itself included."""
    present.add(index)
    most = 0
    for _ in range(5):
        time.sleep(0.001)
        yield Progress("")
        most = max(most, len(present))
    present.remove(index)
    return most


def test_no_more_jobs_are_under_way_than_allowed():
    present = set()
    *_, results = run_in_parallel(lambda index: crowd(index, present), 12, most_at_once=3)
    assert len(results) == 12
    assert 1 < max(results) <= 3


def test_jobs_wait_to_be_admitted_although_there_are_more_than_threads():
    present, places = set(), threading.Semaphore(1)
    *_, results = run_in_parallel(lambda index: when_admitted(places, crowd(index, present)), 12)
    assert results == [1] * 12


def test_a_failure_ends_the_turn_of_jobs_that_would_never_finish():
    def job(index):
        while index:
            yield Progress("")
        raise MemoryError

    with pytest.raises(MemoryError):
        list(run_in_parallel(job, 8))
