"""Turns a forked copy of the worker into what `python program.py` would be."""

import atexit
import builtins
import ctypes
import mmap
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

_PROGRAM = "/tmp/program.py"
_FOLDER = "/tmp/work"
_PR_SET_DUMPABLE = 4


def set_dumpable(dumpable: bool) -> None:
    """Other processes of the same user can open the descriptors and memory of a dumpable one."""
    if ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(dumpable), 0, 0, 0):
        raise OSError("prctl(PR_SET_DUMPABLE) failed.")


def become(job: mmap.mmap, output: int, errors: int) -> NoReturn:
    status = 1
    try:
        _leave_parent(output, errors)
        status = _execute(_unpack(job))
        _finish()
    except BaseException:
        traceback.print_exc()
    finally:
        # Never back into the worker's loop, and without the slow dismantling of every library.
        os._exit(status)


def _leave_parent(output: int, errors: int) -> None:
    os.setsid()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for target, source in enumerate([os.open(os.devnull, os.O_RDONLY), output, errors]):
        os.dup2(source, target)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    set_dumpable(True)
    # When memory runs out, the kernel should pick this process and not the worker.
    Path("/proc/self/oom_score_adj").write_text("1000")
    # Python reseeds its own generator after a fork, and NumPy does not.
    if generator := sys.modules.get("numpy.random"):
        generator.seed()


def _unpack(job: mmap.mmap) -> bytes:
    with job:
        program, files = pickle.loads(job)
    Path(_PROGRAM).write_bytes(program)
    os.mkdir(_FOLDER)
    os.chdir(_FOLDER)
    for name, content in files.items():
        Path(name).write_bytes(content)
    return bytes(program)


def _execute(program: bytes) -> int:
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=_PROGRAM, __builtins__=builtins)
    # multiprocessing pickles by this name too, and has noted the worker under it.
    sys.modules["__mp_main__"] = main
    sys.argv = [_PROGRAM]
    sys.path[0] = _FOLDER
    try:
        exec(compile(program, _PROGRAM, "exec", dont_inherit=True), vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        # The first frame is this function's.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(error)
        return 1
    return 0


def _finish() -> None:
    """The interpreter's own steps at exit, in its order."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
    ctypes.CDLL(None).fflush(None)
