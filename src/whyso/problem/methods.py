"""The names of the methods, apart from their graphs so that listing them costs nothing."""

from typing import Literal, get_args

Method = Literal["auto", "builtin"]
METHODS: tuple[Method, ...] = get_args(Method)
