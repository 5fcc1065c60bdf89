"""The variables of one problem and their states, as lines of notation refer to them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from whyso.problem.scanner import Scanner

TWO_STATES = ("0", "1")
_STATE = re.compile(r'"([^"]+)"|(-?[\w.+]+(?:-[\w.+]+)*)')
_CONTINUES_A_STATE = re.compile(r"[\w.+]|-\w")
_MOST_SLIPS = 20


class Vocabulary:
    def __init__(self, states: Mapping[str, tuple[str, ...]]) -> None:
        self.states = dict(states)
        self.used: set[str] = set()
        self.admits_new = True
        self._declared = list(states)
        self._lowered = {name.lower(): name for name in states}

    def variable(self, line: Scanner) -> str:
        """Read a variable. A fact may bring in a new one, unless it looks like a misspelling."""
        start = line.position
        name = line.name()
        if name not in self.states:
            similar = self._resembling(name)
            if similar or not self.admits_new:
                advice = f"did you mean '{similar}'? If not, add" if similar else "add"
                line.fail(f"unknown variable '{name}': {advice} it to `graph` or `variables`", start)
            self.states[name] = TWO_STATES
        self.used.add(name)
        return name

    def state(self, line: Scanner, variable: str) -> int:
        start = line.position
        states = self.states[variable]
        # Declared states come first, so that one with spaces or signs needs no quotes.
        for state in sorted(states, key=len, reverse=True):
            if line.sees(state) and not _CONTINUES_A_STATE.match(line.text, start + len(state)):
                line.advance(len(state))
                return states.index(state)
        found = line.match(_STATE) or line.expected(f"a state of {variable}")
        state = found[1] or found[2]
        if state not in states:
            line.fail(f"{variable} has no state '{state}'; its states are {', '.join(states)}", start)
        return states.index(state)

    def event_state(self, line: Scanner, variable: str) -> int:
        """Read `=state`, which a variable with two states may leave out."""
        if line.take("==", "="):
            return self.state(line, variable)
        states = self.states[variable]
        if len(states) > 2:
            line.fail(f"{variable} has {len(states)} states, so name one, as in {variable}={states[-1]}")
        return 1

    def _resembling(self, name: str) -> str | None:
        if name.lower() in self._lowered:
            return self._lowered[name.lower()]
        # Many new names are no slips of the pen, and comparing them all would be slow.
        if any(character.isdigit() for character in name) or len(self.states) > len(self._declared) + _MOST_SLIPS:
            return None
        return next(iter(get_close_matches(name, self._declared, n=1, cutoff=0.8)), None)
