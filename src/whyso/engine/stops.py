"""Why a calculation stops early."""

from time import monotonic


class Conflict(Exception):
    """No causal model fits the statements."""


class Undefined(Exception):
    """The query conditions on something impossible, or divides by zero."""


class TooLarge(Exception):
    """A table or formula would pass its size limit."""


class OutOfTime(Exception):
    """The deadline passed."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises OutOfTime when none do."""
        left = self._end - monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def within(self, seconds: float) -> "Deadline":
        return Deadline(min(seconds, self._end - monotonic()))

    def shorten(self, seconds: float) -> None:
        self._end = min(self._end, monotonic() + seconds)
