"""A table of sentence forms, tried in order."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

from whyso.reader.slots import NotAPhrase, Slots

Meaning = TypeVar("Meaning")
Builder = Callable[[re.Match[str], Slots], Meaning]


class Patterns(Generic[Meaning]):
    def __init__(self) -> None:
        self._forms: list[tuple[str, Builder[Meaning]]] = []

    def form(self, *patterns: str) -> Callable[[Builder[Meaning]], Builder[Meaning]]:
        def register(build: Builder[Meaning]) -> Builder[Meaning]:
            self._forms += [(pattern, build) for pattern in patterns]
            return build

        return register

    def read(self, sentence: str, slots: Slots) -> Meaning | None:
        """The meaning by the first form that fits the whole sentence with a proper phrase in each slot."""
        for pattern, build in self._forms:
            if match := re.fullmatch(pattern, sentence, re.I):
                try:
                    return build(match, slots)
                except NotAPhrase:
                    continue
        return None


def part(match: re.Match[str], name: str) -> str | None:
    """A group that only some of a builder's forms have."""
    return match.groupdict().get(name)
