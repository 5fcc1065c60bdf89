"""The same client for code that is not asynchronous."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from whyso.client.asynchronous import DEFAULT_TIMEOUT, DEFAULT_URL, AsyncClient
from whyso.llm.loop import submit, wait_for

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _waited_for(
    method: Callable[Concatenate[AsyncClient, Arguments], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate["Client", Arguments], Result]:
    @wraps(method)
    def call(client: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return wait_for(method(client._client, *args, **kwargs))

    return call


def _iterated(
    method: Callable[Concatenate[AsyncClient, Arguments], AsyncGenerator[Result]],
) -> Callable[Concatenate["Client", Arguments], Generator[Result]]:
    @wraps(method)
    def call(client: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Generator[Result]:
        items = method(client._client, *args, **kwargs)
        while (item := wait_for(_next(items))) is not None:
            try:
                yield item
            except GeneratorExit:
                # Not waited for: the garbage collector may close this generator on the loop's own thread.
                submit(items.aclose())
                raise

    return call


async def _next(items: AsyncGenerator[Result]) -> Result | None:
    return await anext(items, None)


class Client:
    """`AsyncClient`, with calls that block. Threads may share one, and it works inside a running event loop."""

    def __init__(
        self, url: str = DEFAULT_URL, *, api_key: str | None = None, timeout: float | None = DEFAULT_TIMEOUT
    ) -> None:
        self._client = AsyncClient(url, api_key=api_key, timeout=timeout)

    ask = _waited_for(AsyncClient.ask)
    solve = _waited_for(AsyncClient.solve)
    estimate = _waited_for(AsyncClient.estimate)
    explain = _waited_for(AsyncClient.explain)
    rewrite = _waited_for(AsyncClient.rewrite)
    stream = _iterated(AsyncClient.stream)
    start = _waited_for(AsyncClient.start)
    get = _waited_for(AsyncClient.get)
    wait = _waited_for(AsyncClient.wait)
    cancel = _waited_for(AsyncClient.cancel)
    delete = _waited_for(AsyncClient.delete)
    runs = _iterated(AsyncClient.runs)
    close = _waited_for(AsyncClient.aclose)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
