"""The prompts, from the files beside this one."""

from whyso.graphs.prompting.templates import fenced, load_template

FORMALIZE = load_template(__package__, "formalize.txt").text
MEND_REQUEST = load_template(__package__, "mend_request.txt")
WRITE = load_template(__package__, "write.txt")
MEND_PROGRAM = load_template(__package__, "mend_program.txt")
_QUESTION = load_template(__package__, "question.txt")


def presented(question: str, summary: str) -> str:
    return _QUESTION.fill(columns=fenced(summary), question=fenced(question))
