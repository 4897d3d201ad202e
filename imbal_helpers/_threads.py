"""Run separate jobs side by side, and keep each on one thread.

Threads inside one small job mostly wait for each other, above all on a busy machine.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")
MAX_THREADS = 4  # each holds a copy of its rows

# Finding the loaded libraries takes milliseconds, so it is done once.
_controller = cache(ThreadpoolController)
_lock, _limit, _users = Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep matrix products on the thread that asks for them.

    The limit holds for the whole process, so the last user to leave lifts it.
    """
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


def in_threads(
    work: Callable[[Job], Result], jobs: Collection[Job], label: str
) -> list[Result]:
    """Return the results in order, with a progress bar if they take a while."""
    with ThreadPoolExecutor(min(cpu_count(), MAX_THREADS)) as pool:
        results = pool.map(work, jobs)
        return list(tqdm(results, label, len(jobs), leave=False, delay=1))


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], label: str
) -> list[Result]:
    """Run jobs that multiply matrices `in_threads`."""
    if len(jobs) == 1:
        return [work(jobs[0])]
    with one_blas_thread():
        return in_threads(work, jobs, label)
