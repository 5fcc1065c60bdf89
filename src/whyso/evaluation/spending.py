"""What a run may spend on models, and the one place where its calls are counted and let through."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from whyso.evaluation.settings import Cell, Price
from whyso.problem.errors import InvalidInput

if TYPE_CHECKING:
    from whyso.llm.journal import PaidCall


@dataclass(frozen=True)
class Budget:
    """Limits on a folder's whole run, however many times it is continued. They may change in between."""

    calls: int | None = None
    tokens: int | None = None
    cost: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)

    def check(self, cells: Iterable[Cell]) -> None:
        """Refuse a limit that could never be reached, and a price that would never be used."""
        models = dict.fromkeys(cell.model for cell in cells if cell.model)
        if stray := [model for model in self.prices if model not in models]:
            raise InvalidInput(f"{stray[0]} has a price, and is not a model of this run.")
        if self.cost is not None and not 0 < self.cost < math.inf:
            raise InvalidInput("--max-cost must be a number above zero.")
        if self.cost is not None and (unpriced := [model for model in models if model not in self.prices]):
            raise InvalidInput(f"--max-cost needs each model's price. Add --price {unpriced[0]}=INPUT/OUTPUT.")


class BudgetReached(Exception):
    """No more calls may be made. Unlike a question's own budget, no method catches this."""


class Meter:
    """Belongs to one event loop."""

    def __init__(self, budget: Budget, concurrent_calls: int) -> None:
        self._budget = budget
        self._places = asyncio.Semaphore(concurrent_calls)
        self._in_flight = 0
        self._landed = asyncio.Event()
        self._calls = self._tokens = 0
        self._cost = 0.0

    def count(self, model: str, call: "PaidCall") -> None:
        self._calls += 1
        self._tokens += call.budget_tokens
        if price := self._budget.prices.get(model):
            # Tokens that the server did not report are estimated, and charged at the higher price.
            unreported = call.budget_tokens - call.input_tokens - call.output_tokens
            reported = call.input_tokens * price.input + call.output_tokens * price.output
            self._cost += (reported + unreported * max(price.input, price.output)) / 1e6

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        """Room for one call. Raises BudgetReached only once the calls in flight, which are paid for, have landed."""
        async with self._places:
            while not self._has_room():
                if not self._in_flight:
                    raise BudgetReached
                await self._landed.wait()
            self._in_flight += 1
            try:
                yield
            finally:
                self._in_flight -= 1
                self._landed.set()
                self._landed.clear()

    def _has_room(self) -> bool:
        budget = self._budget
        spent = (self._calls + self._in_flight, budget.calls), (self._tokens, budget.tokens), (self._cost, budget.cost)
        return all(limit is None or amount < limit for amount, limit in spent)
