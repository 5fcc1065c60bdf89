"""Reads requests from standard input, and runs each in a forked child.

Programs, files and output pass only through memory that is mapped for one run. On the heap, they would be copied into
every later child, where an uninitialised array could show them.
"""

import argparse
import gc
import mmap
import os
import signal
import sys

from . import child, leftovers
from .watching import Capture, Watcher
from .wire import READY, REPLY, REQUEST, Reply

# Warnings may run on for longer than results, and a traceback comes last.
_ERRORS_TO_OUTPUT = 16


class Worker:
    def __init__(self, requests: int, replies: int, seconds: float, output_bytes: int) -> None:
        self._requests, self._replies = requests, replies
        self._seconds, self._output_bytes = seconds, output_bytes
        self._watcher = Watcher(requests)
        self._state = leftovers.lasting_state()

    def serve(self) -> None:
        self._send(READY)
        header = bytearray(REQUEST.size)
        while True:
            self._fill(header)
            self._run(*REQUEST.unpack(header))

    def _run(self, request_id: bytes, size: int) -> None:
        output_pipe, errors_pipe = os.pipe(), os.pipe()
        with mmap.mmap(-1, size) as job:
            self._fill(job)
            if (process := os.fork()) == 0:
                child.become(job, output_pipe[1], errors_pipe[1])
        with (
            Capture(output_pipe, self._output_bytes) as output,
            Capture(errors_pipe, self._output_bytes * _ERRORS_TO_OUTPUT) as errors,
        ):
            ending = self._watcher.wait(process, [output, errors], self._seconds)
            with output.last(self._output_bytes) as printed, errors.last(self._output_bytes) as complained:
                overflowed = output.overflowed or errors.overflowed
                reply = Reply(request_id, *ending, overflowed, self._cleaned(), len(printed), len(complained))
                self._send(REPLY.pack(*reply), printed, complained)

    def _cleaned(self) -> bool:
        try:
            leftovers.wipe()
            return leftovers.lasting_state() == self._state
        except (OSError, RecursionError, MemoryError):
            return False

    def _fill(self, buffer: bytearray | mmap.mmap) -> None:
        filled = 0
        while filled < len(buffer):
            if not (count := os.readv(self._requests, [memoryview(buffer)[filled:]])):
                os._exit(0)
            filled += count

    def _send(self, *parts: bytes | memoryview) -> None:
        for part in parts:
            sent = 0
            while sent < len(part):
                sent += os.write(self._replies, part[sent:])


def main() -> None:
    # The kernel shields process 1 from its children's signals. And anywhere else, cleaning up would do real damage.
    if os.getpid() != 1:
        sys.exit("The worker runs only as the first process of a container.")
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--output-bytes", type=int, required=True)
    parser.add_argument("--warm", action="store_true")
    options = parser.parse_args()

    child.set_dumpable(False)
    # Whatever a library prints must stay out of the replies.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(2, 1)
    if options.warm:
        from .warm_up import estimate_once

        estimate_once()
        leftovers.wipe()
    # The shield covers only signals that have no handler.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A child's collector would otherwise touch, and so copy, every page of the libraries.
    gc.collect()
    gc.freeze()
    Worker(requests, replies, options.seconds, options.output_bytes).serve()


if __name__ == "__main__":
    main()
