"""The state machine: ask for the six steps, then conclude."""

from whyso.graphs.prompting.one_prompt import one_prompt_graph
from whyso.graphs.prompting.six_steps import STAGES
from whyso.graphs.prompting.templates import Template, load_template

_STEPS = "\n\n".join(f"{stage.heading}: {stage.instruction}" for stage in STAGES)
PROMPT = Template(load_template(__package__, "prompt.txt").text.replace("{{steps}}", _STEPS))

graph = one_prompt_graph("causal-cot", PROMPT)
