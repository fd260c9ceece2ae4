import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.runtime.arrays import stable_order
from guiapp.runtime.text import format_change, format_q
from guiapp.runtime.work import Progress, core_count, finish, on_all_cores


def test_a_job_reports_as_it_goes():
    def job():
        yield Progress("first")
        yield Progress("second", 0.5)
        return 7

    reports = []
    assert finish(job(), reports.append) == 7
    assert reports == [Progress("first"), Progress("second", 0.5)]


def test_work_on_all_cores_keeps_its_order_and_its_errors():
    assert on_all_cores(lambda item: 2 * item, range(50)) == list(range(0, 100, 2))
    for items in ([1, 0], [0, 1]):
        with pytest.raises(ZeroDivisionError):
            on_all_cores(lambda item: 1 / item, items)


def test_tasks_run_side_by_side():
    both = threading.Barrier(2, timeout=30)
    assert sorted(on_all_cores(lambda _: both.wait(), range(2))) == [0, 1]


def test_work_does_not_wait_behind_another_job_that_fills_the_pool():
    lanes = max(core_count(), 2)
    started, done = threading.Barrier(lanes + 1, timeout=30), threading.Event()
    other = threading.Thread(
        target=on_all_cores, args=(lambda _: (started.wait(), done.wait(30)), range(lanes))
    )
    other.start()
    started.wait()
    threads = on_all_cores(lambda _: threading.current_thread(), range(5))
    done.set()
    other.join()
    assert threads == [threading.current_thread()] * 5


def test_a_task_may_share_out_its_own_work():
    assert on_all_cores(lambda count: sum(on_all_cores(abs, range(count))), [4] * 40) == [6] * 40


@given(st.lists(st.integers(0, 3) | st.integers(0, 2**32 - 1)))
def test_stable_order(keys):
    assert stable_order(np.array(keys, np.int64)).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


def test_numbers_never_mislead():
    assert [format_q(value) for value in (None, -1e-9, -0.25)] == ["–", "0.0000", "-0.2500"]
    assert [format_change(value) for value in (0.01, -3.2e-6, 1e-16)] == ["+0.0100", "−0.0000032", "0.0000"]
