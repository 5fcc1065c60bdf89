"""An attribute that is calculated on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """Like `functools.cached_property`, whose one lock in Python 3.11 would let a hard problem block all threads."""

    def __init__(self, calculate: Callable[[Any], Value]) -> None:
        self._calculate = calculate

    def __get__(self, instance: object, owner: type) -> Value:
        if instance is None:
            raise AttributeError(f"{self._calculate.__name__} belongs to each {owner.__name__}, not to the class.")
        value = instance.__dict__[self._calculate.__name__] = self._calculate(instance)
        return value
