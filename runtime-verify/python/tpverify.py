"""Scopes tpverify's sync debug mode from Python.

    with tpverify.sync_debug_mode("error"):
        step(model, batch)

`tpverify run` puts this module on the path. It also works alone, with its folder on PYTHONPATH.
"""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator
from pathlib import Path

__all__ = ["get_sync_debug_mode", "set_sync_debug_mode", "sync_debug_mode"]

_MODES = ("default", "warn", "error")

_library = ctypes.CDLL(str(Path(__file__).resolve().parent.parent / "libtpverify.so.1"))
_library.tpv_set_sync_debug_mode.argtypes = [ctypes.c_int]
_library.tpv_set_sync_debug_mode.restype = ctypes.c_char_p
_library.tpv_get_sync_debug_mode.argtypes = []
_library.tpv_get_sync_debug_mode.restype = ctypes.c_int


def set_sync_debug_mode(mode: int | str) -> None:
    """Set the mode of the whole process: "default", "warn" or "error", or 0, 1 or 2.

    Raises RuntimeError if it cannot be enforced, as when another profiler holds CUPTI.
    """
    number = _MODES.index(mode) if mode in _MODES else mode
    if not isinstance(number, int) or not 0 <= number < len(_MODES):
        raise ValueError(f"the mode is 'default', 'warn' or 'error', or 0, 1 or 2, not {mode!r}")
    problem = _library.tpv_set_sync_debug_mode(number)
    if problem is not None:
        raise RuntimeError(problem.decode(errors="replace"))


def get_sync_debug_mode() -> int:
    """Return the mode as 0, 1 or 2."""
    return int(_library.tpv_get_sync_debug_mode())


@contextlib.contextmanager
def sync_debug_mode(mode: int | str) -> Iterator[None]:
    """Set the mode for a block, or for each call of the function that this decorates."""
    before = get_sync_debug_mode()
    set_sync_debug_mode(mode)
    try:
        yield
    finally:
        set_sync_debug_mode(before)
