"""A question about a table, as every way in sends it."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, field_validator

from whyso.problem import limits
from whyso.problem.errors import InvalidInput

Effect = Literal["ate", "att"]
_Text = Annotated[str, Field(max_length=limits.LINE_CHARACTERS)]
# A name in double quotes may hold a separator, and so may the brackets of an assumption.
_ITEM = re.compile(r'(?:"[^"]*"|\([^()]*\)|[^,;\r\n])+')


class EstimateRequest(BaseModel):
    """What to estimate, and what is known of how the data came about. The table is sent beside it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    treatment: _Text | None = Field(default=None, description="The column whose effect is wanted.")
    outcome: _Text | None = Field(default=None, description="The column that it may affect.")
    graph: list[str] = Field(default=[], description="`A -> B` is a direct effect, `A <-> B` a hidden common cause.")
    unobserved: list[_Text] = Field(default=[], description="Variables of the graph that are not to be measured.")
    adjust: list[_Text] = Field(
        default=[], max_length=limits.COVARIATES, description="Columns that hold every common cause of the two."
    )
    instrument: _Text | None = Field(default=None, description="A column that moves the outcome only by the treatment.")
    randomized: bool = Field(default=False, description="True if the treatment was assigned by chance.")
    effect: Effect | None = Field(
        default=None,
        description="`ate` for the average effect, `att` for that on the treated. By default the average effect or, "
        "with an instrument, the effect among compliers.",
    )
    treated: _Text | None = Field(default=None, description="The treatment's value that counts as treated.")
    control: _Text | None = Field(default=None, description="The value to compare it with, if there are several.")
    event: _Text | None = Field(default=None, description="The outcome's value whose chance is measured.")
    categorical: list[_Text] = Field(default=[], description="Covariates whose numbers are only labels.")
    outcome_range: tuple[FiniteFloat, FiniteFloat] | None = Field(
        default=None, description="The least and the most that the outcome can be, for bounds."
    )
    query: _Text | None = Field(default=None, description="A query in the notation, where every column is discrete.")
    assume: list[_Text] = Field(default=[], description="`monotonic(X -> Y)` or `constant_effect(X -> Y)`.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="For the refutations and the bootstrap.")

    @field_validator("graph", "unobserved", "adjust", "categorical", "assume", "outcome_range", mode="before")
    @classmethod
    def _items(cls, given: object) -> object:
        return items(given) if isinstance(given, str) else given

    @field_validator("graph", "assume")
    @classmethod
    def _one_to_a_line(cls, lines: list[str]) -> list[str]:
        return [item for line in lines for item in items(line)]

    @field_validator("effect", mode="before")
    @classmethod
    def _either_name(cls, given: object) -> object:
        return given.lower().replace("ett", "att") if isinstance(given, str) else given

    @field_validator("treated", "control", "event", mode="before")
    @classmethod
    def _as_text(cls, given: object) -> object:
        return str(given) if isinstance(given, bool) else given

    @classmethod
    def of(cls, document: Any) -> Self:
        """Raises InvalidInput."""
        try:
            request = cls.model_validate(document)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise InvalidInput("The request must be a JSON object with treatment and outcome.") from None
            raise InvalidInput(f"This is not a valid request. {fault['loc'][0]}: {fault['msg']}.") from None
        request._check()
        return request

    def _check(self) -> None:
        stated = {"graph": self.graph, "instrument": self.instrument, "randomized": self.randomized}
        designs = [name for name, given in stated.items() if given]
        designs += ["adjust"] * bool(self.adjust and not self.instrument)
        if len(designs) > 1:
            raise InvalidInput(f"Give one design, not both {designs[0]} and {designs[1]}.")
        if not (self.treatment and self.outcome) and not (self.query and not set(designs) - {"graph"}):
            raise InvalidInput("Name the treatment and the outcome, or give a query and a graph.")
        if self.query and self.effect:
            raise InvalidInput("Give an effect or a query, not both.")
        if self.unobserved and not self.graph:
            raise InvalidInput("Unobserved variables belong to a graph, and none was given.")
        if self.outcome_range and self.outcome_range[0] >= self.outcome_range[1]:
            raise InvalidInput("The outcome's range needs its low end first, and a higher one second.")


def items(text: str) -> list[str]:
    """The parts of a list that is separated by commas, semicolons or line breaks."""
    return [item.strip() for item in _ITEM.findall(text) if item.strip()]
