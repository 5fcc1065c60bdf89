"""The `whyso` command."""

from whyso.cli.exits import main

__all__ = ["main"]
