"""Keeping the threads of numpy's BLAS off the cores that the window draws with."""

import os


def let_blas_threads_sleep() -> None:
    """After each product they would spin for longer than a picture takes. Call this before numpy loads."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # 2⁴ cycles, the least that OpenBLAS takes
