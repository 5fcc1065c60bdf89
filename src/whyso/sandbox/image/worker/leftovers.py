"""What a program can leave behind for the next, once its processes are gone."""

import os
import resource
from pathlib import Path

_WRITABLE = ("/tmp", "/dev/shm", "/dev/mqueue")
# Linux's count. Python has no name for some.
_KINDS_OF_LIMIT = 16


def wipe() -> None:
    for folder in filter(os.path.isdir, _WRITABLE):
        _empty(folder)


def lasting_state() -> object:
    """What cannot be put back. If it changes, the container has to go."""
    system_v = [table.read_bytes() for table in sorted(Path("/proc/sysvipc").glob("*"))]
    scheduling = os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0), os.sched_getscheduler(0)
    return system_v, scheduling, [resource.getrlimit(limit) for limit in range(_KINDS_OF_LIMIT)]


def _empty(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            _empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
