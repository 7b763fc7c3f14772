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
    """Ordinary jobs share the cores a chunk at a time. An urgent job has them to itself."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._sharing = 0
        self._claimed = False

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._claimed)
            self._sharing += 1
        try:
            yield
        finally:
            with self._changed:
                self._sharing -= 1
                self._changed.notify_all()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._claimed)
            self._claimed = True
            self._changed.wait_for(lambda: not self._sharing)
        try:
            yield
        finally:
            with self._changed:
                self._claimed = False
                self._changed.notify_all()
