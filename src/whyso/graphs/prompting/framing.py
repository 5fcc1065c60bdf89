"""How every prompt presents the question, and how it asks for the answer."""

from whyso.graphs.prompting.templates import fenced, load_template
from whyso.graphs.state import Input

_QUESTION = load_template(__package__, "question.txt")
_STRICT = load_template(__package__, "strict.txt").text

ENDING = load_template(__package__, "ending.txt").text
ENDING_IN_WORDS = f"{ENDING}\n{load_template(__package__, 'ending_in_words.txt').text}"


def presented(request: Input) -> str:
    question = _QUESTION.fill(question=fenced(request["question"]))
    return f"{question}\n\n{_STRICT}" if request.get("strict") else question
