"""Keeps users' text from acting on the terminal."""

import re

# Control characters but for tab and line feed, and the marks that reorder a line.
_ACTS_ON_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text, with each control character replaced by one visible character so that columns still line up."""
    return _ACTS_ON_TERMINAL.sub("\ufffd", text.replace("\r\n", "\n"))
