"""From an order to its answer, through the same entry point as every other way in."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, cast

from starlette.concurrency import run_in_threadpool

from whyso.graphs import entry
from whyso.problem.answer import Answer
from whyso.problem.methods import Method
from whyso.problem.runs import AskRequest
from whyso.problem.stories import REQUESTS
from whyso.server.solvers import Solvers
from whyso.server.store.records import Order

if TYPE_CHECKING:
    from whyso.graphs.recovery import Recovery


async def answer_to(order: Order, solvers: Solvers, recovery: "Recovery | None" = None) -> Answer:
    """The answer, under the order's id. It is not stored yet."""
    if order.model is None:
        asked = AskRequest.model_validate(order.body)
        answer = await solvers.calculate(partial(entry.ask, asked.question, method="builtin", strict=asked.strict))
    else:
        # On the event loop: a question may wait minutes for the model, and must not hold a thread that `solve` needs.
        answer = await _from_model(order, order.model, recovery)
    answer.id = order.id
    return answer


async def _from_model(order: Order, model: str, recovery: "Recovery | None") -> Answer:
    await run_in_threadpool(import_module, "whyso.graphs.with_model")  # The first time, it would stall the loop.
    from whyso.graphs.with_model import ask_model, tell_model

    if order.kind in ("explain", "rewrite"):
        return await tell_model(REQUESTS[order.kind].of(order.body), model, recovery)
    asked, method = AskRequest.model_validate(order.body), cast(Method, order.method)
    return await ask_model(asked.question, method, model, asked.strict, {"samples": asked.samples}, recovery)
