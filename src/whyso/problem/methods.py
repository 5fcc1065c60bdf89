"""The names of the methods, apart from their graphs so that listing them costs nothing."""

from typing import Literal, get_args

Method = Literal[
    "auto", "builtin", "formalize", "io", "cot", "causal-cot", "self-consistency", "causal-tot", "causal-pot"
]
METHODS: tuple[Method, ...] = get_args(Method)

# The ways to put a story to a model.
Form = Literal[
    "code", "text", "text-bare", "pass", "return", "class", "print", "java", "c",
    "no-instruction", "anonymous", "sequential", "disrupted",
]  # fmt: skip
FORMS: tuple[Form, ...] = get_args(Form)
