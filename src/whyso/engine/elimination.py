"""Variable elimination over factors whose entries are known only to lie in ranges."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.engine.stops import Deadline, TooLarge, Undefined
from whyso.problem.syntax import Potential

# Long doubles, where the platform has them, keep the chance of a thousand observations from underflowing.
Array: TypeAlias = NDArray[np.longdouble]

MOST_ENTRIES = 2**19
_ERROR = 1e-15  # in a sum of doubles that should be 1


class Factor(NamedTuple):
    axes: tuple[Potential, ...]
    array: Array  # with one more axis in front: the least entries, then the greatest
    heads: frozenset[Potential] | None  # the axes over which it is a distribution, if it is one


def eliminate(factors: Sequence[Factor], wanted: tuple[Potential, ...], deadline: Deadline) -> Array:
    """The joint bounds of the wanted axes, up to constant factors, which a ratio cancels."""
    live = dict(enumerate(factors))
    touching: dict[Potential, set[int]] = {}
    for number, factor in live.items():
        for axis in factor.axes:
            touching.setdefault(axis, set()).add(number)
    rank = {column: -index for index, column in enumerate(touching)}

    def width(column: Potential) -> tuple[int, int, Potential]:
        return len({axis for number in touching[column] for axis in live[number].axes}), rank[column], column

    queue = [width(column) for column in touching if column not in wanted]
    heapify(queue)
    while queue:
        deadline.left()
        entry = heappop(queue)
        column = entry[2]
        if column not in touching or entry != width(column):
            continue
        numbers = sorted(touching.pop(column))
        live[numbers[0]] = merged = _summed_out([live.pop(number) for number in numbers], column)
        for axis in merged.axes:
            touching[axis] = touching[axis].difference(numbers) | {numbers[0]}
        for axis in set(merged.axes).difference(wanted):
            heappush(queue, width(axis))
    if any(not factor.axes and factor.array[1] <= 0 for factor in live.values()):
        raise Undefined
    return _product([factor for factor in live.values() if factor.axes], wanted)


def _summed_out(factors: list[Factor], column: Potential) -> Factor:
    axes = tuple(dict.fromkeys(axis for factor in factors for axis in factor.axes if axis != column))
    array = np.minimum(_product(factors, (*axes, column)).sum(-1), 1)
    own = [factor for factor in factors if factor.heads == frozenset({column})]
    if own and axes and (array[0] != array[1]).any():
        # An average is not free to take every weight at its greatest, as the plain sum of ranges does.
        least = _product(own, (*axes, column))[0]
        low, high = _product([factor for factor in factors if factor is not own[0]], (*axes, column))
        spare = 1 - least.sum(-1)
        array[0] = np.maximum(array[0], (least * low).sum(-1) + (spare - _ERROR) * low.min(-1))
        array[1] = np.minimum(array[1], (least * high).sum(-1) + (spare + _ERROR) * high.max(-1))
    heads = [factor.heads for factor in factors if factor.heads is not None]
    joint = frozenset[Potential]().union(*heads)
    return Factor(axes, array, joint - {column} if len(heads) == len(factors) and column in joint else None)


def _product(factors: Sequence[Factor], axes: tuple[Potential, ...]) -> Array:
    sizes = {axis: size for own, array, _ in factors for axis, size in zip(own, array.shape[1:], strict=True)}
    if prod(sizes.values()) > MOST_ENTRIES:
        raise TooLarge
    total = np.ones([2] + [1] * len(axes), np.longdouble)
    for own, array, _ in factors:
        order = sorted(range(len(own)), key=lambda index: axes.index(own[index]))
        shape = [2, *(sizes[axis] if axis in own else 1 for axis in axes)]
        total = total * array.transpose([0, *(index + 1 for index in order)]).reshape(shape)
    return total
