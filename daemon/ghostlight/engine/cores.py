"""Sharing the CPU: between the engine's own jobs, and with the rest of the computer."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

THREADS_VARIABLE = "GHOSTLIGHT_THREADS"
# A model this small gains nothing from more.
MOST_THREADS = 8


def usable_cores() -> int:
    if (chosen := os.environ.get(THREADS_VARIABLE, "")).isdecimal():
        return max(1, int(chosen))
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else MOST_THREADS
    return min(psutil.cpu_count(logical=False) or 1, allowed, MOST_THREADS)


def lower_thread_priority() -> None:
    """Of this thread alone: without privileges, a process cannot raise its priority again."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        kernel.SetThreadPriority(ctypes.c_void_p(-2), -2)  # this thread, THREAD_PRIORITY_LOWEST
    elif sys.platform == "darwin":
        ctypes.CDLL(None).pthread_set_qos_class_self_np(0x11, 0)  # QOS_CLASS_UTILITY
    else:
        os.nice(10)


class RightOfWay:
    """While an interactive job runs, the others wait at their next pause."""

    def __init__(self) -> None:
        self._free = threading.Event()
        self._free.set()

    def give_way(self) -> None:
        self._free.wait()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """For one thread at a time."""
        self._free.clear()
        try:
            yield
        finally:
            self._free.set()
