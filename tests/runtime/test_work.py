import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.runtime.arrays import stable_order
from guiapp.runtime.text import format_change, format_q
from guiapp.runtime.work import Progress, finish, on_all_cores


def test_a_job_reports_as_it_goes():
    def job():
        yield Progress("first")
        yield Progress("second", 0.5)
        return 7

    reports = []
    assert finish(job(), reports.append) == 7
    assert reports == [Progress("first"), Progress("second", 0.5)]


def test_work_on_all_cores_keeps_its_order_and_its_errors():
    results = on_all_cores(lambda item: (2 * item, threading.current_thread()), range(50))
    assert [value for value, _ in results] == list(range(0, 100, 2))
    assert threading.current_thread() not in [thread for _, thread in results]
    with pytest.raises(ZeroDivisionError):
        on_all_cores(lambda item: 1 / item, [1, 0])


@given(st.lists(st.integers(0, 3) | st.integers(0, 2**32 - 1)))
def test_stable_order(keys):
    assert stable_order(np.array(keys, np.int64)).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


def test_numbers_never_mislead():
    assert [format_q(value) for value in (None, -1e-9, -0.25)] == ["–", "0.0000", "-0.2500"]
    assert [format_change(value) for value in (0.01, -3.2e-6, 1e-16)] == ["+0.0100", "−0.0000032", "0.0000"]
