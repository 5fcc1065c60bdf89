"""Bounds an estimand, given what is known about each of its atoms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.engine.estimand import ONE, Atom, Either, Identifier, Monomial, Polynomial, Quotient, Unidentified
from whyso.engine.intervals import NOISE, TOLERANCE, Interval, meet, plus, total
from whyso.engine.knowledge import Knowledge, Ratio, combined
from whyso.engine.simplex import Real
from whyso.engine.stops import Conflict, Deadline, Undefined
from whyso.problem.syntax import Probability

Weighted: TypeAlias = Iterable[tuple[Fraction, Polynomial]]
_Residue: TypeAlias = dict[Monomial, Fraction]  # what is left once the pinned atoms are multiplied out
_Values: TypeAlias = NDArray[Any]  # of fractions or of floats

_MOST_VERTICES = 2**15
_MOST_EXACT = 1024  # vertices times products
_MARGIN = Fraction(1, 10**11)  # for the error in ranges that came from HiGHS
_UNIT: Interval = Fraction(0), Fraction(1)


class Evaluator:
    def __init__(self, knowledge: Knowledge, deadline: Deadline) -> None:
        self.knowledge = knowledge
        self.options_disagree = False
        self.equivalents: list[list[Polynomial]] = []  # formulas with known values, which the graph makes equal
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
                known = {option: value for option in options if (value := self.total(option)) is not None}
                values = list(known.values())
                self.equivalents += [list(known)] * (len(known) > 1)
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
        if not residue:
            return constant, constant
        ratios = self._as_ratios(residue, identifier) if identifier else None
        found = None if ratios is None else combined(ratios)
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
        (least, most), (_, below) = grid
        defined = below > 0
        if not defined.any() or least[~defined].any() or most[~defined].any():
            return None
        return _ends(least[defined] / below[defined], most[defined] / below[defined])

    def as_ratios(self, weighted: Weighted, identifier: Identifier) -> tuple[Fraction, list[Ratio]] | None:
        """The sum as a constant plus ratios of the table's cells, where it is that."""
        residue = self._residue(weighted)
        constant = residue.pop((), Fraction(0))
        ratios = self._as_ratios(residue, identifier)
        return None if ratios is None else (constant, ratios)

    def _as_ratios(self, residue: _Residue, identifier: Identifier) -> list[Ratio] | None:
        """The bounds by linear programs, where each product of unknown atoms is one probability."""
        weights: dict[Probability, Fraction] = {}
        for monomial, weight in residue.items():
            plain = [atom for atom in monomial if isinstance(atom, Probability)]
            joint = identifier.merged(plain) if len(plain) == len(monomial) else None
            if joint is None or not self._defined(joint):
                return None
            weights[joint] = weights.get(joint, Fraction(0)) + weight
        return self.knowledge.ratios(weights)

    def _defined(self, atom: Probability) -> bool:
        return self.knowledge.possible(self.knowledge.table.cells(atom.given))

    def _over_vertices(self, residue: _Residue) -> Interval:
        grid = self._grid([residue])
        if grid is not None:
            return _ends(*grid[0])
        ends = [
            sorted(weight * prod(Fraction(self.range(atom)[end]) for atom in monomial) for end in (0, 1))
            for monomial, weight in residue.items()
        ]
        return total([low for low, _ in ends]), total([high for _, high in ends])

    def _grid(self, residues: Sequence[_Residue]) -> list[tuple[_Values, _Values]] | None:
        """Each residue's least and greatest value at every combination of extreme distributions, if multilinear."""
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
        # Fractions, where affordable, since a difference of likely events may later be divided by a rare one.
        kind = object if prod(shape) * sum(map(len, residues)) <= _MOST_EXACT else float
        values = {}
        for axis, atoms in enumerate(families.values()):
            for index, atom in enumerate(atoms):
                along = [-1 if other == axis else 1 for other in range(len(shape))]
                values[atom] = np.array([vertex[index] for vertex in vertices[axis]], kind).reshape(along)
        return [self._evaluated(residue, values, np.zeros(shape or [1], kind)) for residue in residues]

    def _evaluated(self, residue: _Residue, values: Mapping[Atom, _Values], zeros: _Values) -> tuple[_Values, _Values]:
        found, error = zeros, zeros
        for monomial, weight in residue.items():
            self._deadline.left()
            term = prod((values[atom] for atom in monomial), start=np.array([weight], zeros.dtype))
            found = found + term
            error = error if zeros.dtype == object else error + NOISE * np.abs(term)
        return found - error, found + error

    def _vertices(self, atoms: list[Atom]) -> list[tuple[Fraction, ...]]:
        """The extreme values of exclusive events that each lie in a range, as does their sum."""
        if len(atoms) == 1:
            return [(Fraction(end),) for end in self.range(atoms[0])]
        if len(atoms) > 8:
            return []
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
        return sorted(vertex for vertex in found if least <= sum(vertex) <= most)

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
                return meet((max(lows), _UNIT[1]), (_UNIT[0], min(highs)))
            case Unidentified(_, members):
                ranges = [meet(self._of(member), _UNIT) for member in members] or [_UNIT]
                least: Real = sum(Fraction(low) for low, _ in ranges) - (len(ranges) - 1)
                return least, min(high for _, high in ranges)
        return self._range_of_sum([atom])

    def _of(self, polynomial: Polynomial) -> Interval:
        return self.bounds([(Fraction(1), polynomial)])


def _ends(least: _Values, most: _Values) -> Interval:
    return min(least.ravel().tolist()), max(most.ravel().tolist())


def family(atom: Atom) -> object:
    """Atoms of one family are exclusive events under the same condition."""
    if isinstance(atom, Probability):
        return frozenset(potential for potential, _ in atom.event), atom.given
    return atom
