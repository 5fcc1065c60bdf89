"""Accuracy against cost, as SVG."""

from collections.abc import Callable, Iterator
from html import escape
from math import ceil, floor, log10

from whyso.evaluation.report.findings import CellFindings, Findings
from whyso.evaluation.report.tables import amount, percent, span

_WIDTH, _HEIGHT = 680, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 656, 16, 308
_ROOM_FOR_ZERO = 80
_COLOURS = 6

Scale = Callable[[float], float]


def plot(findings: Findings) -> str:
    """A figure, or nothing where no question has a label."""
    cells = [own for own in findings.cells if own.score.labelled]
    if not cells:
        return ""
    measure, costs = _costs(findings, cells)
    x_of, x_ticks = _cost_axis(costs)
    y_of, y_ticks = _accuracy_axis(cells)
    models = list(dict.fromkeys(own.cell.model for own in cells))
    marks, legend = [], []
    for number, (own, cost) in enumerate(zip(cells, costs, strict=True), 1):
        x, y, (low, high) = x_of(cost), y_of(own.score.accuracy or 0), map(y_of, own.score.interval)
        said = escape(f"{own.cell}: {percent(own.score.accuracy)}% ({span(own.score)}), at {amount(cost)}")
        colour = f"series-{models.index(own.cell.model) % _COLOURS}"
        marks.append(
            f'<g class="point {colour}"><title>{said}</title>'
            f'<path d="M{x:.1f} {low:.1f}V{high:.1f}m-5 0h10M{x - 5:.1f} {low:.1f}h10"/>'
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="9"/><text x="{x:.1f}" y="{y + 4:.1f}">{number}</text></g>'
        )
        legend.append(f'<li><span class="key {colour}">{number}</span>{escape(str(own.cell))}</li>')
    axes = "".join(_axes(measure, x_of, x_ticks, y_of, y_ticks))
    return (
        f'<figure><svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Accuracy against {measure.lower()}">'
        f"{axes}{''.join(marks)}</svg><figcaption><ol>{''.join(legend)}</ol></figcaption></figure>"
    )


def _costs(findings: Findings, cells: list[CellFindings]) -> tuple[str, list[float]]:
    """In the first of these that every cell has."""
    money = [(findings.cost(own), own.score.questions) for own in cells]
    if any(cost for cost, _ in money) and all(cost is not None for cost, _ in money):
        return "Cost of 1,000 questions", [1000 * (cost or 0) / count for cost, count in money]
    tokens = [(own.usage.input_tokens + own.usage.output_tokens) / own.score.questions for own in cells]
    if any(tokens):
        return "Tokens a question", tokens
    return "Seconds a question", [own.usage.seconds / own.score.questions for own in cells]


def _cost_axis(costs: list[float]) -> tuple[Scale, list[float]]:
    """Logarithmic, since methods differ by factors. Zero has a place of its own at the left."""
    paid = [log10(cost) for cost in costs if cost > 0] or [0.0]
    low, high = floor(min(paid) - 0.05), ceil(max(paid) + 0.05)
    start = _LEFT + _ROOM_FOR_ZERO * (0 in costs)

    def x_of(cost: float) -> float:
        return start + (_RIGHT - start) * (log10(cost) - low) / (high - low) if cost else _LEFT + _ROOM_FOR_ZERO / 3

    steps = (1, 2, 5) if high - low <= 3 else (1,)
    ticks = [step * 10.0**power for power in range(low, high) for step in steps]
    return x_of, [0.0] * (0 in costs) + ticks + [10.0**high]


def _accuracy_axis(cells: list[CellFindings]) -> tuple[Scale, range]:
    ends = [end for own in cells for end in own.score.interval]
    step = next(step for step in (1, 2, 5, 10, 20) if max(ends) - min(ends) <= 6 * step)
    low = min(step * floor(min(ends) / step), 100 - step)
    high = max(step * ceil(max(ends) / step), low + step)
    return lambda share: _BOTTOM - (_BOTTOM - _TOP) * (share - low) / (high - low), range(low, high + 1, step)


def _axes(measure: str, x_of: Scale, x_ticks: list[float], y_of: Scale, y_ticks: range) -> Iterator[str]:
    for share in y_ticks:
        yield f'<path class="grid" d="M{_LEFT} {y_of(share):.1f}H{_RIGHT}"/>'
        yield f'<text class="tick end" x="{_LEFT - 8}" y="{y_of(share) + 4:.1f}">{share}</text>'
    for cost in x_ticks:
        yield f'<path class="grid" d="M{x_of(cost):.1f} {_TOP}V{_BOTTOM}"/>'
        yield f'<text class="tick" x="{x_of(cost):.1f}" y="{_BOTTOM + 20}">{cost:,.9g}</text>'
    yield f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 8}">{measure}, on a logarithmic scale</text>'
    yield f'<text transform="translate(14 {(_TOP + _BOTTOM) // 2}) rotate(-90)">Accuracy, %, with 95% interval</text>'
