"""A program on its way into a container, and its result on the way out."""

import pickle
from collections.abc import Mapping

from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.sandbox.image.worker.wire import Reply
from whyso.sandbox.run import Failure, Run
from whyso.sandbox.settings import SandboxSettings

_MOST_FILES = 100
_MOST_NAME_BYTES = 255
# Linux's numbers, which the host's `signal` module need not share.
_SIGNALS = {4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV", 15: "SIGTERM"}


def pack(program: str, files: Mapping[str, bytes], settings: SandboxSettings) -> bytes:
    """Raises InvalidInput for files that cannot be placed in the working folder."""
    for name in files:
        if name in ("", ".", "..") or "/" in name or not name.isprintable() or len(name.encode()) > _MOST_NAME_BYTES:
            raise InvalidInput(f"{name[:80]!r} cannot name an input file. Use a short name with no folder in it.")
    if len(files) > _MOST_FILES:
        raise LimitExceeded(f"A program can have at most {_MOST_FILES} input files.")
    # Half of a surrogate pair becomes a syntax error, which the program's author can mend.
    source = program.encode(errors="surrogatepass")
    most = settings.input_bytes
    if len(source) + sum(map(len, files.values())) > most:
        raise LimitExceeded(
            f"The program and its files are larger than {most:,} bytes, which is half of WHYSO_SANDBOX_SCRATCH_MB."
        )
    return pickle.dumps((source, dict(files)), protocol=5)


def describe(reply: Reply, output: bytes, errors: bytes, settings: SandboxSettings) -> Run:
    printed = output.decode(errors="replace")
    failure, reason = _failure(reply, printed, settings)
    return Run(printed, errors.decode(errors="replace"), failure, reason, reply.seconds)


def _failure(reply: Reply, printed: str, settings: SandboxSettings) -> tuple[Failure | None, str]:
    # First, because a program that lost a subprocess may then hang, crash, or print a wrong result.
    if reply.out_of_memory:
        return "memory", f"The program used more than the {settings.memory_mb:,} MB of memory that it may."
    if reply.overflowed:
        return "output", f"The program printed more than {settings.output_bytes:,} bytes."
    if reply.out_of_time:
        return "time", f"The program did not finish within {settings.seconds:g} seconds."
    if reply.status < 0:
        return "crash", f"The program was ended by {_SIGNALS.get(-reply.status, f'signal {-reply.status}')}."
    if reply.status:
        return "crash", f"The program ended with exit status {reply.status}."
    if not printed.strip():
        return "silent", "The program printed nothing."
    return None, ""
