"""The tools' arguments: their schemas, and reading what a model sent."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from whyso.decoding import parse_json
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import Effect
from whyso.problem.methods import FORMS, METHODS, Form, Method
from whyso.problem.stories import StoryRequest

_MOST_QUOTED = 60


@dataclass(frozen=True)
class Argument:
    """`shape` says in words what `kind` accepts."""

    kind: TypeAdapter[Any]
    shape: str
    required: bool = False


def _argument(kind: Any, shape: str, *, required: bool = False) -> Argument:
    return Argument(TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True)), shape, required)


_FLAG = _argument(bool, "true or false")

# A model writes arguments in the order of the schema, so the query comes after what it refers to.
SOLVE = {
    "variables": _argument(dict[str, list[str]], 'an object of lists of strings, such as {"route": ["old", "new"]}'),
    "graph": _argument(list[str], 'a list of strings, such as ["a -> b", "a <-> b"]'),
    "unobserved": _argument(list[str], 'a list of names, such as ["u"]'),
    "facts": _argument(list[str], 'a list of strings, such as ["P(b=1 | a=1) = 17%"]'),
    "assume": _argument(list[str], 'a list of strings, such as ["monotonic(a -> b)"]'),
    "query": _argument(str, 'one string, such as "ATE(a -> b) > 0" or "P(b=1 | a=1)"', required=True),
    "trace": _FLAG,
}
ASK = {
    "question": _argument(str, "one string: the question in English, with all that is known", required=True),
    "strict": _FLAG,
    "method": _argument(Method, f"one of {', '.join(METHODS)}"),
    "trace": _FLAG,
}
_COLUMN = _argument(str, "one string: a column's name")
_COLUMNS = _argument(list[str], 'a list of names, such as ["age", "region"]')
_VALUE = _argument(str, "one string: a value, as the table writes it")
ESTIMATE = {
    "csv": _argument(str, "one string: a header line, then a line for each row"),
    "treatment": _COLUMN,
    "outcome": _COLUMN,
    "randomized": _FLAG,
    "adjust": _COLUMNS,
    "instrument": _COLUMN,
    "graph": SOLVE["graph"],
    "unobserved": SOLVE["unobserved"],
    "effect": _argument(Effect, "ate or att"),
    "treated": _VALUE,
    "control": _VALUE,
    "event": _VALUE,
    "categorical": _COLUMNS,
    "outcome_range": _argument(list[float], "two numbers, such as [0, 100]"),
    "query": _argument(str, SOLVE["query"].shape),
    "assume": SOLVE["assume"],
    "trace": _FLAG,
}
ESTIMATE_FROM_A_FILE = {"path": _argument(str, "one string: the path of a file"), **ESTIMATE}
_PART = _argument(str, "one string, from the story", required=True)
_STORY_OPTIONS = {
    "prompt": _argument(Form, f"one of {', '.join(FORMS)}"),
    "shots": _argument(int, "0 or 1"),
    "trace": _FLAG,
}


def of_story(kind: type[StoryRequest]) -> dict[str, Argument]:
    return dict.fromkeys(kind.part_names, _PART) | _STORY_OPTIONS


def schema(arguments: Mapping[str, Argument], descriptions: Mapping[str, str]) -> dict[str, Any]:
    """JSON Schema with no references or unions, which some providers refuse."""
    return {
        "type": "object",
        "properties": {
            name: {**argument.kind.json_schema(), "description": descriptions[name]}
            for name, argument in arguments.items()
        },
        "required": [name for name, argument in arguments.items() if argument.required],
        "additionalProperties": False,
    }


def read(arguments: Mapping[str, Argument], sent: Mapping[str, Any]) -> dict[str, Any]:
    """The values that were sent, less the nulls. Raises InvalidInput that names every fault, so one retry will do."""
    faults, values = [], {}
    if unknown := [name for name in sent if name not in arguments]:
        faults.append(_unknown(unknown[0], arguments))
    for name, argument in arguments.items():
        if sent.get(name) is not None:
            try:
                values[name] = _value(argument, sent[name])
            except ValidationError:
                faults.append(f"`{name}` must be {argument.shape}. It was {_quoted(sent[name])}.")
        elif argument.required:
            faults.append(f"`{name}` is missing. It must be {argument.shape}.")
    if faults:
        raise InvalidInput("\n".join(faults))
    return values


def _value(argument: Argument, sent: Any) -> Any:
    # Some models and clients send a list or an object as a string of JSON, which can mean only one thing.
    if isinstance(sent, str) and sent.lstrip().startswith(("[", "{")):
        with suppress(InvalidInput, ValidationError):
            return argument.kind.validate_python(parse_json(sent, "The argument"))
    return argument.kind.validate_python(sent)


def _unknown(name: str, arguments: Mapping[str, Argument]) -> str:
    if "facts" in arguments and name in ("evidence", "given", "observed", "observations", "do", "intervention"):
        advice = "What was observed or done goes after the query's bar, as in P(b=1 | do(a=1), c=0). "
    elif "facts" in arguments and name == "problem":
        advice = "Send its fields as the arguments themselves. "
    elif "csv" in arguments and name == "path":
        advice = "This server opens no file. Send the table's text as `csv`. "
    else:
        similar = get_close_matches(name[:_MOST_QUOTED], arguments, n=1, cutoff=0.55)
        advice = f"Did you mean `{similar[0]}`? " if similar else ""
    return f"There is no argument {_quoted(name)}. {advice}The arguments are {', '.join(arguments)}."


def _quoted(value: Any) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."
