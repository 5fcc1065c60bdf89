"""The connection to Docker, and its errors in whyso's terms."""

import os
from collections.abc import Mapping

import docker
from docker.errors import APIError, DockerException
from urllib3.exceptions import HTTPError

from whyso.problem.errors import NoSandbox

# The errors of requests are OSErrors, and a streamed response lets urllib3's through.
DOCKER_ERRORS = (DockerException, OSError, HTTPError)
_CALL_SECONDS = 30


def connect(environment: Mapping[str, str] = os.environ) -> docker.APIClient:
    """A client of an engine that answers, and can enforce the limits. Raises NoSandbox."""
    try:
        client = docker.from_env(environment=dict(environment), timeout=_CALL_SECONDS).api
        engine = client.info()
    except (*DOCKER_ERRORS, ValueError) as error:
        raise no_docker(error, environment) from None
    # Such an engine would start the container all the same, without them.
    if not (engine.get("MemoryLimit") and engine.get("PidsLimit")):
        raise NoSandbox(
            "This Docker engine cannot limit a container's memory and processes, so the sandbox will not use it. "
            "It has to run Linux containers and, if it is rootless, to have control groups of version 2."
        )
    return client


def no_docker(error: BaseException, environment: Mapping[str, str]) -> NoSandbox:
    place = f" at {host}" if (host := environment.get("DOCKER_HOST")) else ""
    return NoSandbox(
        f"Programs run only in a Docker sandbox, and no Docker engine answers{place} ({cause(error)}). Start Docker, "
        "or set DOCKER_HOST to an engine that this user may use. Every method but causal-pot works without it."
    )


def cause(error: BaseException) -> str:
    """What went wrong, without the three libraries' wrappers around it."""
    while not isinstance(error, APIError) and (inner := error.__cause__ or error.__context__):
        error = inner
    return str(getattr(error, "explanation", None) or getattr(error, "strerror", None) or error).rstrip(".")
