"""The two questions about a story, as every way in sends them."""

import re
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.methods import Form

Task = Literal["explain", "rewrite"]

_PREMISE = Field(description="How the story begins.")


class StoryRequest(BaseModel):
    """What both tasks take. The model's address is the server's own, and no field names it."""

    model_config = ConfigDict(extra="forbid", strict=True)

    task: ClassVar[Task]
    part_names: ClassVar[tuple[str, ...]]

    prompt: Form = Field(default="code", description="The form in which the story is put to the model.")
    shots: int = Field(default=0, ge=0, le=1, description="1 shows the model a worked example first.")
    completion: bool | None = Field(
        default=None, description="True for a plain completion model, false for chat. By default WHYSO_COMPLETION."
    )
    model: str | None = Field(default=None, description="One of the names that `GET /v1/methods` lists.")
    stream: bool = Field(default=False, description="Send each step as it happens, as a server-sent event.")
    background: bool = Field(default=False, description="Return at once with a run to poll.")

    @classmethod
    def of(cls, document: Any) -> Self:
        """Raises InvalidInput."""
        try:
            request = cls.model_validate(document)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise InvalidInput(f"The request must be a JSON object with {', '.join(cls.part_names)}.") from None
            raise InvalidInput(f"This is not a valid request. {fault['loc'][0]}: {fault['msg']}.") from None
        for name, text in request.parts.items():
            _check("initial event" if name == "initial" else name, text)
        return request

    @property
    def parts(self) -> dict[str, str]:
        """The story's text, in the order that it is told."""
        return {name: getattr(self, name) for name in self.part_names}


class ExplainRequest(StoryRequest):
    """What happened between a story's beginning and its end?"""

    task = "explain"
    part_names = ("premise", "ending")

    premise: str = _PREMISE
    ending: str = Field(description="How it ends.")


class RewriteRequest(StoryRequest):
    """How would a story end if one event were different?"""

    task = "rewrite"
    part_names = ("premise", "initial", "ending", "counterfactual")

    premise: str = _PREMISE
    initial: str = Field(description="What happened next.")
    ending: str = Field(description="How it ended.")
    counterfactual: str = Field(description="What happens in place of `initial`.")


REQUESTS: dict[Task, type[StoryRequest]] = {"explain": ExplainRequest, "rewrite": RewriteRequest}


def _check(name: str, text: str) -> None:
    if len(text) > limits.STORY_PART_CHARACTERS:
        raise LimitExceeded(f"The {name} has {len(text):,} characters; the limit is {limits.STORY_PART_CHARACTERS:,}.")
    if re.search("[\ud800-\udfff]", text):
        raise InvalidInput(f"The {name} holds bytes that are not text. Check its encoding.")
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise InvalidInput(f"The {name} is empty.")
