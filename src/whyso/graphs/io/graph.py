"""The state machine: ask, then conclude."""

from whyso.graphs.prompting.one_prompt import one_prompt_graph
from whyso.graphs.prompting.templates import load_template

graph = one_prompt_graph("io", load_template(__package__, "prompt.txt"))
