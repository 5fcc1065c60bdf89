"""The prompts, from the files beside this one."""

from whyso.graphs.prompting.templates import load_template

_HERE = "whyso.graphs.formalize"

SYSTEM = "\n\n".join(load_template(_HERE, name).fill() for name in ("instructions.txt", "examples.txt"))
REPAIR = load_template(_HERE, "repair.txt")
CONTRADICTION = load_template(_HERE, "contradiction.txt")
