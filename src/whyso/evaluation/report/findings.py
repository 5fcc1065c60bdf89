"""What the report says, counted in one pass over the results. It keeps a few bytes for each, and no text."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from whyso.evaluation.analysis.diagnosis import Diagnosis
from whyso.evaluation.plan import Plan
from whyso.evaluation.report.inference import wilson
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import Cell, Price, cost_of
from whyso.evaluation.summary import BLANK, Summary
from whyso.problem.answer import Usage

OUTCOMES = ("right", "wrong", "declined", "failed")
MOST_VALUES = 200  # of a group. summary.json has those with more.
_FAMILIAR_ORDER = ("commonsensical", "anticommonsensical", "nonsensical")


@dataclass(slots=True)
class Score:
    """How some questions came out. One with no label may have failed too."""

    questions: int = 0
    labelled: int = 0
    right: int = 0
    wrong: int = 0
    declined: int = 0
    failed: int = 0
    unlabelled: int = 0

    @property
    def accuracy(self) -> float | None:
        return 100 * self.right / self.labelled if self.labelled else None

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson(self.right, self.labelled) if self.labelled else (0, 1)
        return 100 * low, 100 * high

    def add(self, outcome: str, has_label: bool) -> None:
        self.questions += 1
        self.labelled += has_label
        setattr(self, outcome, getattr(self, outcome) + 1)


class Positions:
    """A set of questions, a bit for each."""

    def __init__(self) -> None:
        self._bits = bytearray()

    def add(self, position: int) -> None:
        byte, bit = divmod(position, 8)
        self._bits.extend(bytes(max(0, byte + 1 - len(self._bits))))
        self._bits[byte] |= 1 << bit

    def __contains__(self, position: int) -> bool:
        byte, bit = divmod(position, 8)
        return byte < len(self._bits) and bool(self._bits[byte] >> bit & 1)

    def __int__(self) -> int:
        return int.from_bytes(self._bits, "little")


@dataclass
class CellFindings:
    """`number` is the cell's place in the grid, from 0."""

    cell: Cell
    number: int
    score: Score = field(default_factory=Score)
    spent: Counter[str] = field(default_factory=Counter)
    groups: dict[str, dict[str, Score]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(Score)))
    ladder: dict[tuple[str, str], Score] = field(default_factory=lambda: defaultdict(Score))  # by variant and rung
    scored: Positions = field(default_factory=Positions)  # right, wrong or declined
    right: Positions = field(default_factory=Positions)
    steps: Counter[str] = field(default_factory=Counter)
    splits: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    sent_back: Counter[str] = field(default_factory=Counter)
    lost_to: Counter[str] = field(default_factory=Counter)

    @property
    def usage(self) -> Usage:
        return Usage.model_validate(self.spent)


class Findings:
    """`about` is the summary or, until the run has ended, its plan."""

    def __init__(self, cells: list[Cell], about: Summary | Plan | None) -> None:
        self.about = about
        self.prices: Mapping[str, Price] = about.prices if about else {}
        self.variants: dict[str, Positions] = defaultdict(Positions)
        self.is_perturbed = False
        self._cells = {cell: CellFindings(cell, number) for number, cell in enumerate(cells)}
        self._values: dict[str, set[str]] = defaultdict(set)

    @property
    def cells(self) -> list[CellFindings]:
        return list(self._cells.values())

    @property
    def groups(self) -> list[str]:
        return [name for name, values in self._values.items() if len(values) <= MOST_VALUES]

    @property
    def is_like_the_papers(self) -> bool:
        """Whether the published figures are of the same kind of question."""
        named = self.about is not None and self.about.benchmark == "cladder"
        return named or ("rung" in self.groups and _FAMILIAR_ORDER[0] in self.values_of("variant"))

    @property
    def chains(self) -> int:
        """Of self-consistency."""
        return (self.about and (self.about.model_settings.get("samples") or self.about.settings.samples)) or 5

    def values_of(self, group: str) -> list[str]:
        def place(value: str) -> tuple[int, int, str]:
            known = _FAMILIAR_ORDER.index(value) if value in _FAMILIAR_ORDER else len(_FAMILIAR_ORDER)
            return known, len(value) if value.isdecimal() else MOST_VALUES, value

        return sorted(self._values[group], key=place) if group in self.groups else []

    def cost(self, own: CellFindings) -> float | None:
        return cost_of(own.usage, own.cell.model, self.prices)

    def add(self, result: Result, diagnosis: Diagnosis) -> CellFindings:
        if (own := self._cells.get(result.cell)) is None:
            own = self._cells[result.cell] = CellFindings(result.cell, len(self._cells))
        groups = {name: value or BLANK for name, value in result.groups.items() if self._is_kept(name, value or BLANK)}
        variant, rung = groups.get("variant", ""), groups.get("rung", "")
        scores = [own.score, *(own.groups[name][value] for name, value in groups.items())]
        scores += [own.ladder[key] for key in {("", ""), (variant, ""), (variant, rung)}]
        scores += [own.splits[diagnosis.split]] if diagnosis.split else []
        for score in scores:
            score.add(result.outcome, result.expected.answer is not None or result.expected.value is not None)
        own.spent.update(vars(result.result.usage))
        if result.outcome in ("right", "wrong", "declined"):
            own.scored.add(result.position)
        if result.outcome == "right":
            own.right.add(result.position)
        if variant:
            self.variants[variant].add(result.position)
            self.is_perturbed |= str(result.id).endswith(f"-{variant}")  # as `whyso perturb` names them
        if diagnosis.step:
            own.steps[diagnosis.step] += 1
        if diagnosis.lost_to:
            own.lost_to[diagnosis.lost_to] += 1
        own.sent_back.update(diagnosis.sent_back)
        return own

    def _is_kept(self, name: str, value: str) -> bool:
        if len(values := self._values[name]) <= MOST_VALUES:
            values.add(value)
        return len(values) <= MOST_VALUES
