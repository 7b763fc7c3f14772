"""The stopwatch that the benchmarks share."""

import time
from collections.abc import Callable


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
