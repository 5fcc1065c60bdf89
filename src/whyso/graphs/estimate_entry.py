"""The one entry point for estimates from a table, behind the Python API, the CLI, HTTP and the agents' tools."""

from collections.abc import Sequence
from importlib.util import find_spec
from time import perf_counter
from typing import TYPE_CHECKING, Any

from whyso.graphs.progress import announce
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp
from whyso.problem.estimates import Effect, EstimateRequest

if TYPE_CHECKING:
    from whyso.tables.table import Table

_EXTRA = ("dowhy", "pandas", "pyarrow", "python_calamine")
NO_EXTRA = "Tables need whyso's `estimate` extra. In whyso's folder, run: pip install '.[estimate]'"


def estimate(
    data: Any,
    treatment: str | None = None,
    outcome: str | None = None,
    *,
    graph: str | Sequence[str] = (),
    unobserved: str | Sequence[str] = (),
    adjust: str | Sequence[str] = (),
    instrument: str | None = None,
    randomized: bool = False,
    effect: Effect | None = None,
    treated: str | float | None = None,
    control: str | float | None = None,
    event: str | float | None = None,
    categorical: str | Sequence[str] = (),
    outcome_range: tuple[float, float] | None = None,
    query: str | None = None,
    assume: str | Sequence[str] = (),
    seed: int = 0,
) -> Answer:
    """The effect of one column on another. `data` is a DataFrame, which is left as it is, or the path of a file.

    State one design: a `graph`, the columns to `adjust` for, an `instrument` (with or without `adjust`), or
    `randomized`. `effect="att"` asks for the effect on the treated. Where every column is discrete, `query` is any
    query in the notation.
    """
    fields = {name: value for name, value in locals().items() if name != "data"}
    request = EstimateRequest.of(fields)
    start = perf_counter()
    answer = estimate_from(table_of(data), request)
    answer.usage.seconds = perf_counter() - start
    return answer


def estimate_from(table: "Table", request: EstimateRequest) -> Answer:
    """The answer to a request that `of` has checked. It blocks, and announces each step as it is done."""
    from whyso.tools.estimation.estimate import estimate as run

    start = perf_counter()
    answer = run(table, request, announce)
    answer.usage.seconds = perf_counter() - start
    return answer


def table_of(data: Any) -> "Table":
    """From a DataFrame or a path on this machine. Raises NotSetUp without the extra."""
    require_extra()
    from whyso.tables.opening import open_table

    return open_table(data)


def table_sent(content: bytes, name: str) -> "Table":
    """From the bytes of a file. Raises NotSetUp without the extra."""
    require_extra()
    from whyso.tables.opening import uploaded_table

    return uploaded_table(content, name)


def has_extra() -> bool:
    return all(map(find_spec, _EXTRA))


def require_extra() -> None:
    if not has_extra():
        raise NotSetUp(NO_EXTRA)
