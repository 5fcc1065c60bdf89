"""What a model's reply holds: its reading of the question, or a reason why there is none."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from whyso.graphs.prompting.cleaning import json_values, without_thinking
from whyso.graphs.prompting.markup import clipped
from whyso.llm.chat import Reply
from whyso.problem import limits
from whyso.problem.estimates import items
from whyso.reader.tables.reading import Unplaced

_CHATTER = ("comment", "explanation", "note", "notes", "reasoning", "why")
_LONGEST_REASON = 300
_Text = Annotated[str, Field(max_length=500)]
_Value = Annotated[_Text, BeforeValidator(lambda given: str(given) if isinstance(given, bool) else given)]
_List = Annotated[
    list[_Text],
    BeforeValidator(lambda given: items(given) if isinstance(given, str) else given),
    Field(max_length=limits.COVARIATE_TERMS),
]


class Declined(Exception):
    """The model's reason."""


class Draft(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    treatment: _Text = ""
    outcome: _Text = ""
    words: dict[_Text, _Text] = {}
    treated: _Value | None = None
    control: _Value | None = None
    event: _Value | None = None
    asks: Literal["amount", "raises", "lowers", "changes"] = "amount"
    negated: bool = False
    effect: Literal["ate", "att"] = "ate"
    query: _Text = ""
    adjust: _List = []
    instrument: _Text = ""
    randomized: bool = False
    graph: _List = []
    unobserved: _List = []
    aside: dict[_Text, _Text] = {}


def draft_in(reply: Reply) -> Draft:
    """Raises Declined, and Unplaced worded for the model."""
    if reply.cut_off:
        raise Unplaced("It was cut off by the token limit.")
    values = json_values(without_thinking(reply.text))
    found = [each for each in values if isinstance(each, dict) and each.keys() & {"treatment", "query", "decline"}]
    if not found:
        raise Unplaced('It holds no complete JSON object with a "treatment" or a "decline".')
    given: dict[str, Any] = {k: v for k, v in found[-1].items() if v not in (None, "", [], {}) and k not in _CHATTER}
    if reason := given.pop("decline", None):
        raise Declined(clipped(str(reason), _LONGEST_REASON))
    try:
        return Draft.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Unplaced(f'"{clipped(str(fault["loc"][0]), 60)}" is not valid: {fault["msg"]}.') from None
