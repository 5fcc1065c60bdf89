"""What a benchmark knows of the right way to an answer. Error analysis compares a trace with it."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from whyso.decoding import parse_json
from whyso.problem.errors import InvalidInput

_LEGEND = re.compile(r"(\w+) = ([^;]+)")
_EDGE = re.compile(r"(\w+) ?-> ?(?=(\w+))")


class Truth(BaseModel):
    """The `truth` of a question. Any part may be left out."""

    model_config = ConfigDict(allow_inf_nan=False)

    variables: dict[str, list[str]] = Field(default={}, description="The text's words for each symbol, its name first.")
    graph: list[str] = Field(default=[], description="Such as `X -> Y`.")
    unobserved: list[str] = []
    query_type: str = ""
    data: list[str] = Field(default=[], description="Such as `P(Y=1 | X=0) = 0.3`.")
    value: float | None = Field(default=None, description="The quantity behind the verdict.")

    def edges(self) -> set[tuple[str, str]]:
        ends = ([end.strip() for end in line.split("->")] for line in self.graph if "<->" not in line)
        return {edge for chain in ends for edge in pairwise(chain)}


def truth_of(cell: Any, place: str) -> Truth | None:
    """A `truth` cell: an object, or in CSV the same as JSON. Any other text is no more than a column of that name."""
    if isinstance(cell, str) and cell.lstrip().startswith("{"):
        cell = parse_json(cell, f'{place}, "truth"')
    if not isinstance(cell, dict) or not cell.keys() & {"graph", "query_type", "data"}:
        return None
    try:
        return Truth.model_validate(cell)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(
            f'{place}: "truth" is malformed at {".".join(map(str, fault["loc"]))}: {fault["msg"]}.'
        ) from None


def truth_in_reasoning(
    reasoning: Iterable[str], query_type: str, text: str, states: Mapping[str, Any] | None = None
) -> Truth | None:
    """From CLadder's worked solution: a legend, the edges, and further down the data. `states` is v1's mapping."""
    legend, edges, *rest = [*(line for part in reasoning for line in part.splitlines()), "", ""]
    if not legend.startswith("Let "):
        return None
    variables = {symbol: [name.strip(" .")] for symbol, name in _LEGEND.findall(legend)}
    for symbol, words in variables.items():
        words += [str(states[key]) for key in (f"{symbol}0", f"{symbol}1") if states and key in states]
    return Truth(
        variables=variables,
        graph=[f"{cause} -> {effect}" for cause, effect in _EDGE.findall(edges)],
        unobserved=[
            symbol for symbol, words in variables.items() if f"{words[0]} is unobserved".lower() in text.lower()
        ],
        query_type=query_type,
        data=[line for line in rest if re.fullmatch(r"P\([^()]*\) = [\d.]+", line)],
    )
