"""Folders of made-up results, for the report to read."""

from pathlib import Path

from whyso.evaluation.answering import Attempt
from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.folder import opened
from whyso.evaluation.plan import plan_of
from whyso.evaluation.report.writing import write_report
from whyso.evaluation.scoring import score
from whyso.evaluation.settings import Settings
from whyso.problem.answer import Answer, Step, Usage

HOSTILE = '=1+1;@A1 </script><img src=x onerror="document.title=1"> | [a](http://b.example) {{script}}'
VARIANTS = ("commonsensical", "anticommonsensical", "nonsensical")


def questions(count: int) -> list[Question]:
    """All labelled yes. Each variant has every third."""
    return [
        Question(
            f"q{n}", "", f"Is it so in case {n}?", "yes", None, {"variant": VARIANTS[n % 3], "rung": str(n % 2 + 1)}
        )
        for n in range(count)
    ]


def reported(folder: Path, asked: list[Question], outcomes: dict[tuple[str, str], str], prices=None) -> Path:
    """`outcomes` has a letter a question for each method and model: right, wrong, declined or failed."""
    methods, models = (tuple(dict.fromkeys(names)) for names in zip(*outcomes, strict=True))
    settings = Settings(method=methods, model=models)
    plan = plan_of(Benchmark("questions", "mine.csv", asked), asked, settings, {})
    plan.prices = prices or {}
    with opened(folder, plan) as run:
        for cell in settings.cells:
            for position, (question, letter) in enumerate(
                zip(asked, outcomes[cell.method, cell.model], strict=False), 1
            ):
                steps = [Step(step="ask", summary="Asked.", prompt=question.text, reply=f"Reply {position} of {cell}")]
                answer = Answer(
                    method=cell.method,
                    status="unverified",
                    answer={"r": "yes", "w": "no"}.get(letter),
                    explanation=question.text,
                    trace=steps,
                    usage=Usage(model_calls=1, input_tokens=1000, output_tokens=100, seconds=0.5),
                )
                run.add(score(question, Attempt(answer, failed=letter == "f"), 0, cell, position))
        run.finish()
    return write_report(folder)
