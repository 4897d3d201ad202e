"""Control over the threads that the linear algebra library starts."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

# Finding the loaded libraries takes milliseconds, so it is done once.
_controller = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep matrix products on the thread that asks for them."""
    return _controller().limit(limits=1, user_api="blas")
