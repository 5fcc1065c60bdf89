"""Bounds an estimand, given what is known about each of its atoms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.engine.estimand import ONE, Atom, Either, Identifier, Monomial, Polynomial, Quotient, Unidentified
from whyso.engine.intervals import NOISE, TOLERANCE, Interval, meet, plus, total
from whyso.engine.knowledge import Knowledge, combined
from whyso.engine.simplex import Real
from whyso.engine.stops import Conflict, Deadline, Undefined
from whyso.problem.syntax import Probability

Weighted: TypeAlias = Iterable[tuple[Fraction, Polynomial]]
_Residue: TypeAlias = dict[Monomial, Fraction]  # what is left once the pinned atoms are multiplied out

_MOST_VERTICES = 2**15
_MARGIN = Fraction(1, 10**11)  # for the error in ranges that came from HiGHS
_UNIT: Interval = Fraction(0), Fraction(1)


class Evaluator:
    def __init__(self, knowledge: Knowledge, deadline: Deadline) -> None:
        self.knowledge = knowledge
        self.options_disagree = False
        self._deadline = deadline
        self._values: dict[Atom, Fraction | None] = {}
        self._totals: dict[Polynomial, Fraction | None] = {ONE: Fraction(1)}
        self._ranges: dict[Atom, Interval] = {}

    def value(self, atom: Atom) -> Fraction | None:
        if atom not in self._values:
            self._values[atom] = self._value(atom)
        return self._values[atom]

    def _value(self, atom: Atom) -> Fraction | None:
        match atom:
            case Quotient(top, bottom):
                upper, lower = self.total(top), self.total(bottom)
                return upper / lower if upper is not None and lower else None
            case Either(options):
                values = [value for value in map(self.total, options) if value is not None]
                self.options_disagree |= bool(values) and max(values) - min(values) > TOLERANCE
                return values[0] if values else None
            case Unidentified(_, members):
                return Fraction(0) if any(self.total(member) == 0 for member in members) else None
        return self.knowledge.pinned(atom) if self.knowledge.table.holds(atom) else None

    def total(self, polynomial: Polynomial) -> Fraction | None:
        if polynomial not in self._totals:
            residue = self._residue([(Fraction(1), polynomial)])
            self._totals[polynomial] = None if any(residue) else residue.get((), Fraction(0))
        return self._totals[polynomial]

    def unknowns(self, polynomial: Polynomial) -> Iterator[Atom]:
        """The atoms that keep the polynomial from having one value."""
        for monomial in self._residue([(Fraction(1), polynomial)]):
            for atom in monomial:
                match atom:
                    case Quotient(top, bottom):
                        yield from self.unknowns(top + bottom)
                    case Either(options):
                        yield from min((list(self.unknowns(option)) for option in options), key=len)
                    case _:
                        yield atom

    def _residue(self, weighted: Weighted) -> _Residue:
        residue: _Residue = {}
        for weight, polynomial in weighted:
            for monomial in polynomial:
                top, bottom, left = weight.numerator, weight.denominator, []
                for atom in monomial:
                    value = self.value(atom)
                    if value is None:
                        left.append(atom)
                    else:
                        top, bottom = top * value.numerator, bottom * value.denominator
                scale = Fraction(top, bottom)
                key = tuple(left)
                residue[key] = residue[key] + scale if key in residue else scale
        return {monomial: weight for monomial, weight in residue.items() if weight}

    def bounds(self, weighted: Weighted, identifier: Identifier | None = None) -> Interval:
        residue = self._residue(weighted)
        constant = residue.pop((), Fraction(0))
        found = self._as_ratios(residue, identifier) if identifier else None
        if found is None or found[0] != found[1]:
            found = meet(self._over_vertices(residue), found)
        return plus((constant, constant), found)

    def quotient_bounds(self, weighted: Weighted, bottom: Polynomial) -> Interval | None:
        """The bounds of a quotient whose denominator is taken to be positive."""
        top, lower = self._residue(weighted), self._residue([(Fraction(1), bottom)])
        if not lower:
            raise Undefined
        first = next(iter(lower))
        scale = top.get(first, Fraction(0)) / lower[first]
        if top == {monomial: weight * scale for monomial, weight in lower.items() if scale}:
            return scale, scale
        grid = self._grid([top, lower])
        if grid is None:
            return None
        # A ratio of multilinear functions is a weighted mean of its values at the vertices where it is defined.
        defined = grid[1] > 0
        if not defined.any() or grid[0][~defined].any():
            return None
        ratios = grid[0][defined] / grid[1][defined]
        return float(ratios.min()), float(ratios.max())

    def _as_ratios(self, residue: _Residue, identifier: Identifier) -> Interval | None:
        """The bounds by linear programs, where each product of unknown atoms is one probability."""
        weights: dict[Probability, Fraction] = {}
        for monomial, weight in residue.items():
            plain = [atom for atom in monomial if isinstance(atom, Probability)]
            joint = identifier.merged(plain) if len(plain) == len(monomial) else None
            if joint is None or not self._defined(joint):
                return None
            weights[joint] = weights.get(joint, Fraction(0)) + weight
        ratios = self.knowledge.ratios(weights)
        return combined(ratios)

    def _defined(self, atom: Probability) -> bool:
        return self.knowledge.possible(self.knowledge.table.cells(atom.given))

    def _over_vertices(self, residue: _Residue) -> Interval:
        grid = self._grid([residue])
        if grid is not None:
            return float(grid[0].min()), float(grid[0].max())
        ends = [
            sorted(weight * prod(float(self.range(atom)[end]) for atom in monomial) for end in (0, 1))
            for monomial, weight in residue.items()
        ]
        return total([low for low, _ in ends]), total([high for _, high in ends])

    def _grid(self, residues: Sequence[_Residue]) -> list[NDArray[np.float64]] | None:
        """The residues at every combination of extreme distributions. None unless they are multilinear in those."""
        families: dict[object, dict[Atom, None]] = {}
        for monomial in (monomial for residue in residues for monomial in residue):
            keys = list(map(family, monomial))
            if len(set(keys)) < len(keys):
                return None
            for key, atom in zip(keys, monomial, strict=True):
                families.setdefault(key, {})[atom] = None
        if 2 ** len(families) > _MOST_VERTICES:
            return None
        vertices = [self._vertices(list(atoms)) for atoms in families.values()]
        shape = [len(own) for own in vertices]
        if not 0 < prod(shape) <= _MOST_VERTICES:
            return None
        values = {}
        for axis, atoms in enumerate(families.values()):
            for index, atom in enumerate(atoms):
                along = [-1 if other == axis else 1 for other in range(len(shape))]
                values[atom] = np.array([vertex[index] for vertex in vertices[axis]]).reshape(along)
        return [self._evaluated(residue, values, shape) for residue in residues]

    def _evaluated(
        self, residue: _Residue, values: Mapping[Atom, NDArray[np.float64]], shape: list[int]
    ) -> NDArray[np.float64]:
        found, size = np.zeros(shape or [1]), np.zeros(shape or [1])
        for monomial, weight in residue.items():
            self._deadline.left()
            term = prod((values[atom] for atom in monomial), start=np.array(float(weight)))
            found += term
            size += np.abs(term)
        return np.where(np.abs(found) < NOISE * size, 0.0, found)

    def _vertices(self, atoms: list[Atom]) -> list[tuple[float, ...]]:
        """The extreme values of exclusive events that each lie in a range, as does their sum."""
        if len(atoms) == 1:
            return [(float(end),) for end in self.range(atoms[0])]
        if len(atoms) > 8:
            return []
        # In fractions, because 1 minus the likely events must give a rare one to full precision.
        ranges = [(Fraction(low), Fraction(high)) for low, high in map(self.range, atoms)]
        together = self._range_of_sum([atom for atom in atoms if isinstance(atom, Probability)])
        least, most = Fraction(together[0]), Fraction(together[1])
        found = set(product(*ranges))
        for corner, wanted in product(list(found), (least, most)):
            self._deadline.left()
            lack = wanted - sum(corner)
            for free, (low, high) in enumerate(ranges):
                found.add((*corner[:free], min(max(corner[free] + lack, low), high), *corner[free + 1 :]))
        least, most = least * (1 - _MARGIN), most * (1 + _MARGIN)
        return sorted(tuple(map(float, vertex)) for vertex in found if least <= sum(vertex) <= most)

    def _range_of_sum(self, atoms: Sequence[Probability]) -> Interval:
        knowledge, given = self.knowledge, atoms[0].given
        if self._defined(atoms[0]):
            top = knowledge.row([(Fraction(1), atom.event) for atom in atoms], given)
            return meet(knowledge.range(top, knowledge.table.cells(given)), _UNIT)
        states = prod(knowledge.table.worlds.sizes[potential.variable] for potential, _ in atoms[0].event)
        return Fraction(len(atoms) == states), Fraction(1)

    def range(self, atom: Atom) -> Interval:
        if atom not in self._ranges:
            value = self.value(atom)
            self._ranges[atom] = meet(self._range(atom), _UNIT) if value is None else (value, value)
        return self._ranges[atom]

    def _range(self, atom: Atom) -> Interval:
        match atom:
            case Quotient(top, bottom):
                surely_defined = self._of(bottom)[0] > TOLERANCE
                return (surely_defined and self.quotient_bounds([(Fraction(1), top)], bottom)) or _UNIT
            case Either(options):
                lows, highs = zip(*map(self._of, options), strict=True)
                if max(lows) > min(highs) + 100 * TOLERANCE:
                    raise Conflict
                return meet((max(lows), 1.0), (0.0, min(highs)))
            case Unidentified(_, members):
                ranges = [meet(self._of(member), _UNIT) for member in members] or [_UNIT]
                least: Real = sum(low for low, _ in ranges) - (len(ranges) - 1)
                return least, min(high for _, high in ranges)
        return self._range_of_sum([atom])

    def _of(self, polynomial: Polynomial) -> Interval:
        return self.bounds([(Fraction(1), polynomial)])


def family(atom: Atom) -> object:
    """Atoms of one family are exclusive events under the same condition."""
    if isinstance(atom, Probability):
        return frozenset(potential for potential, _ in atom.event), atom.given
    return atom
