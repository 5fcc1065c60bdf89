"""Runs a command, and turns whatever stops it into one message and an exit status."""

import io
import os
import sys
from typing import NoReturn

from whyso.cli.commands import app
from whyso.cli.printable import printable
from whyso.problem.errors import InvalidInput, WhysoError

_FAILURE = 1
_WRONG_CALL = 2
_INTERRUPTED = 130


def main() -> None:
    """The entry point of the `whyso` command."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character still gets the rest of the answer.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="whyso")
    except SystemExit as stop:
        # Typer has already turned Ctrl-C into this status, and a closed pipe into a quiet failure.
        if stop.code == _INTERRUPTED:
            _stop("Interrupted.", _INTERRUPTED)
        raise
    except InvalidInput as error:
        _stop(str(error), _WRONG_CALL)
    except WhysoError as error:
        _stop(str(error), _FAILURE)
    except Exception as error:
        if os.environ.get("WHYSO_DEBUG"):
            raise
        _stop(f"whyso failed: {type(error).__name__}: {error}\nSet WHYSO_DEBUG=1 to see where.", _FAILURE)


def _stop(message: str, status: int) -> NoReturn:
    # No prefix and no wrapping: a caret on a later line has to stay under its column.
    print(printable(message), file=sys.stderr)
    sys.exit(status)
