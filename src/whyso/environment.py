"""Settings that are read from the environment."""

import os
from functools import lru_cache
from typing import Any, Self

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from whyso.problem.errors import InvalidInput


class FromEnvironment(BaseSettings):
    """Fields that each have a WHYSO_ variable."""

    model_config = SettingsConfigDict(
        env_prefix="WHYSO_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True, allow_inf_nan=False
    )

    @classmethod
    def read(cls, **given: Any) -> Self:
        """The given values that are not None, and the environment's for the rest. Raises InvalidInput."""
        given = {name: value for name, value in given.items() if value is not None}
        return cls._checked(given) if given else cls._remembered(tuple(os.environ.items()))

    # Reading would be a third of whyso's work on a call to a model.
    @classmethod
    @lru_cache(maxsize=16)
    def _remembered(cls, environment: tuple[tuple[str, str], ...]) -> Self:
        return cls._checked({})

    @classmethod
    def _checked(cls, given: dict[str, Any]) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            fault = error.errors()[0]
        name = str(fault["loc"][0])
        if name in cls.model_fields and name not in given:
            name = f"{cls.model_config['env_prefix']}{name.upper()}"
        raise InvalidInput(f"{name} is not valid. {fault['msg'].removeprefix('Value error, ')}.")
