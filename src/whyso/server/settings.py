"""What the operator decides, from the environment."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import NoDecode

from whyso.environment import FromEnvironment
from whyso.llm.choice import chosen_model
from whyso.problem import limits

HOST_NAME = r"(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])"
_DAY = 86_400


def _split(given: object) -> object:
    return [part.strip() for part in given.split(",") if part.strip()] if isinstance(given, str) else given


CommaSeparated = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class ServerSettings(FromEnvironment):
    """docs/http.md describes each of these."""

    model: str | None = None
    """For a request that names none. `read(model=...)` overrides WHYSO_MODEL."""
    models: CommaSeparated = ()
    """Every name that a request may give: `model` first, then WHYSO_MODELS."""
    api_key: SecretStr | None = None
    allowed_hosts: CommaSeparated = ()
    allowed_origins: CommaSeparated = ()
    concurrent_requests: int = Field(default=256, ge=1)
    body_bytes: int = Field(default=limits.PROBLEM_BYTES, ge=1, le=limits.PROBLEM_BYTES)
    upload_bytes: int = Field(default=100_000_000, ge=1, le=limits.TABLE_BYTES)
    concurrent_uploads: int = Field(default=8, ge=1)
    table_threads: int = Field(default=2, ge=1, le=60)
    client_seconds: float = Field(default=30, gt=0, le=_DAY)
    shutdown_seconds: int = Field(default=25, ge=0, le=_DAY)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    # docs/runs.md describes the rest.
    home: Path = Path("~/.whyso")
    database_url: SecretStr | None = None
    keep_days: float | None = Field(default=None, gt=0, le=36_500)
    background_runs: int = Field(default=8, ge=0, le=1000)
    queued_runs: int = Field(default=1000, ge=0)
    solver_processes: int = Field(default=2, ge=0, le=60)
    lease_seconds: float = Field(default=10, ge=1, le=_DAY)

    @field_validator("model")
    @classmethod
    def _a_name(cls, name: str | None) -> str | None:
        return _model_name(name) if name and name.strip() else None

    @field_validator("models")
    @classmethod
    def _with_the_default(cls, names: tuple[str, ...], read: ValidationInfo) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_model_name(name) for name in (read.data.get("model"), *names) if name))

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret is None:
            return None
        key = secret.get_secret_value().strip()
        if not re.fullmatch("[!-~]+", key):
            raise ValueError("It should be ASCII characters with no space. `openssl rand -hex 32` makes a good one")
        return SecretStr(key)

    @field_validator("allowed_hosts")
    @classmethod
    def _host_names(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(rf"\*|(?:\*\.)?{HOST_NAME}", host.lower()) for host in hosts):
            raise ValueError("It should be names with no scheme or port, such as whyso.example.org,*.example.net")
        return tuple(host.lower() for host in hosts)

    @field_validator("allowed_origins")
    @classmethod
    def _as_browsers_send_them(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        origins = [origin.lower().removesuffix("/") for origin in given]
        if not all(re.fullmatch(rf"https?://{HOST_NAME}(?::\d+)?", origin) for origin in origins):
            raise ValueError("It should be origins with no path or wildcard, such as https://app.example.org")
        return tuple(origin.removesuffix(":443" if origin.startswith("https:") else ":80") for origin in origins)


def _model_name(name: str) -> str:
    try:
        return str(chosen_model(name))
    except ValueError as error:
        raise ValueError(str(error).removesuffix(".")) from None
