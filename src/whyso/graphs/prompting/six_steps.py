"""The six steps that CausalCoT takes in one reply and CausalToT takes one at a time."""

from typing import NamedTuple

from whyso.graphs.prompting.templates import load_template


class Stage(NamedTuple):
    number: int
    name: str
    instruction: str

    @property
    def heading(self) -> str:
        return f"Step {self.number} ({self.name})"


_NAMES = {
    "graph": "causal graph",
    "type": "query type",
    "query": "formal query",
    "data": "data",
    "estimand": "estimand",
    "calculation": "calculation",
}
STAGES = tuple(
    Stage(number, name, load_template(__package__, f"steps/{number}-{file}.txt").text)
    for number, (file, name) in enumerate(_NAMES.items(), 1)
)
