"""A causal problem as users write it: plain strings in the notation."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from whyso.problem.errors import InvalidInput


class Problem(BaseModel):
    """A graph, what is known about it, and one query."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    variables: dict[str, list[str]] = Field(
        default={}, description="Each variable's states, baseline first. A variable left out has the states 0 and 1."
    )
    graph: list[str] = Field(default=[], description="`A -> B` is a direct effect, `A <-> B` a hidden common cause.")
    unobserved: list[str] = Field(default=[], description="Variables that cannot be measured.")
    facts: list[str] = Field(default=[], description="Such as `P(Y=1 | X=0) = 0.3` or `Y = X and not Z`.")
    assume: list[str] = Field(default=[], description="`monotonic(X -> Y)` or `constant_effect(X -> Y)`.")
    query: str = Field(description="Such as `ATE(X -> Y) > 0` or `identifiable(X -> Y)`.")

    @classmethod
    def of(cls, source: "Self | Mapping[str, Any]") -> Self:
        """Accept a Problem or its JSON form, and raise InvalidInput for anything else."""
        try:
            return cls.model_validate(source)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc'])) or 'problem'}: {e['msg']}" for e in error.errors()[:5])
            raise InvalidInput(f"This is not a valid problem. {'; '.join(faults)}.") from None
