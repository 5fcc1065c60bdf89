"""The names of the methods, apart from their graphs so that listing them costs nothing."""

from typing import Literal, get_args

Method = Literal[
    "auto", "builtin", "formalize", "io", "cot", "causal-cot", "self-consistency", "causal-tot", "causal-pot"
]
METHODS: tuple[Method, ...] = get_args(Method)
