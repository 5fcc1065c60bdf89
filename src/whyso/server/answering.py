"""From an order to its answer, through the same entry point as every other way in."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, cast

from starlette.concurrency import run_in_threadpool

from whyso.graphs import entry
from whyso.problem.answer import Answer
from whyso.problem.methods import Method
from whyso.problem.runs import AskRequest
from whyso.server.solvers import Solvers
from whyso.server.store.records import Order

if TYPE_CHECKING:
    from whyso.graphs.recovery import Recovery


async def answer_to(order: Order, solvers: Solvers, recovery: "Recovery | None" = None) -> Answer:
    """The answer, under the order's id. It is not stored yet."""
    asked = AskRequest.model_validate(order.body)
    if order.model is None:
        answer = await solvers.calculate(partial(entry.ask, asked.question, method="builtin", strict=asked.strict))
    else:
        method = cast(Method, order.method)
        await run_in_threadpool(import_module, "whyso.graphs.with_model")  # The first time, it would stall the loop.
        from whyso.graphs.with_model import ask_model

        # On the event loop: a question may wait minutes for the model, and must not hold a thread that `solve` needs.
        options = {"samples": asked.samples}
        answer = await ask_model(asked.question, method, order.model, asked.strict, options, recovery)
    answer.id = order.id
    return answer
