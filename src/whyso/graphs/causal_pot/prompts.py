"""The three prompts: write a program, mend it, and read its output."""

from functools import partial
from importlib.resources import files

from whyso.graphs.prompting.conclusion import Conclusion
from whyso.graphs.prompting.exchange import Ask
from whyso.graphs.prompting.framing import ENDING, presented
from whyso.graphs.prompting.templates import fenced, load_template
from whyso.graphs.prompting.verdicts import read_conclusion
from whyso.graphs.state import Input

_RUNGS = ("association", "intervention", "counterfactual")
_LONGEST_SHOWN = 4_000

_WRITE = load_template(__package__, "write.txt")
_REPAIR = load_template(__package__, "repair.txt")
_READ = load_template(__package__, "read.txt")
_EXAMPLE = load_template(__package__, "example.txt")
_CONVENTIONS = load_template(__package__, "conventions.txt").text
_NO_CONVENTIONS = load_template(__package__, "no_conventions.txt").text


def _example(rung: str) -> tuple[str, str]:
    """The question, which is the file's docstring, and the program below it."""
    source = (files(__package__) / "examples" / f"{rung}.py").read_text(encoding="utf-8")
    _, question, program = source.split('"""', 2)
    return " ".join(question.split()), program.strip()


EXAMPLES = {rung: _example(rung) for rung in _RUNGS}


def writing(request: Input) -> str:
    examples = (
        _EXAMPLE.fill(title=rung.capitalize(), question=question, program=program)
        for rung, (question, program) in EXAMPLES.items()
    )
    conventions = _NO_CONVENTIONS if request.get("strict") else _CONVENTIONS
    return _WRITE.fill(conventions=conventions, examples="\n\n".join(examples), question=presented(request))


def repairing(request: Input, fault: str, evidence: str) -> str:
    shown = f" Its output ended with:\n\n{_end_of(evidence)}" if evidence.strip() else ""
    return _REPAIR.fill(fault=fault, evidence=shown, question=fenced(request["question"]))


def reading(request: Input, output: str) -> Ask[Conclusion]:
    prompt = _READ.fill(question=presented(request), output=_end_of(output), ending=ENDING)
    return Ask(
        "ask", "the answer from the output", prompt, ENDING, partial(read_conclusion, question=request["question"])
    )


def _end_of(text: str) -> str:
    text = text.strip()
    return fenced(text if len(text) <= _LONGEST_SHOWN else f"…{text[-_LONGEST_SHOWN:]}")
