"""The summary of a whole grid."""

from collections.abc import Sequence

from whyso.evaluation.plan import Plan
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import Cell, cost_of
from whyso.evaluation.summary import CellScores, Summary, Tally


class Totals:
    """A tally for each cell, and one for all of them."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._whole = Tally()
        self._cells = {cell: Tally() for cell in cells}

    def add(self, result: Result) -> None:
        self._whole.add(result)
        self._cells[result.cell].add(result)

    def summary(self, plan: Plan) -> Summary:
        cells = []
        for cell, tally in self._cells.items():
            scores = tally.scores(plan.reports_f1)
            scores.model, scores.cost = cell.model, cost_of(scores.usage, cell.model, plan.prices)
            cells.append(CellScores(method=cell.method, **dict(scores)))
        whole = self._whole.scores(plan.reports_f1)
        costs = [cell.cost for cell in cells if cell.cost is not None]
        whole.cost = sum(costs) if len(costs) == len(cells) else None
        whole.model = plan.settings.model if isinstance(plan.settings.model, str) else None
        return Summary(
            **dict(whole),
            whyso_version=plan.whyso_version,
            benchmark=plan.benchmark,
            source=plan.source,
            data_sha256=plan.data_sha256,
            seed=plan.settings.seed,
            settings=plan.settings,
            model_settings=plan.model_settings,
            prices=plan.prices,
            seconds=round(plan.seconds, 2),
            unanswered=plan.results - whole.counts.questions,
            cells=cells,
        )
