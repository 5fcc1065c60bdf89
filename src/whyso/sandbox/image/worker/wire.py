"""What the host and the worker send each other. The image's name covers this file, so both have the same version."""

import struct
from typing import NamedTuple

READY = b"ready\n"
# An id, and the length of the pickled program and files that follow. Nothing is unpickled on the host.
REQUEST = struct.Struct("!16sQ")
REPLY = struct.Struct("!16sid????II")


class Reply(NamedTuple):
    """The fields of REPLY. The output and the errors follow it."""

    id: bytes
    status: int
    """The exit status, or minus the signal."""
    seconds: float
    out_of_time: bool
    out_of_memory: bool
    overflowed: bool
    reusable: bool
    output_bytes: int
    error_bytes: int
