"""CaLM (Chen et al. 2024): its English tasks on effects, bounds, identification and sets of variables."""

import re
from pathlib import Path

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.labels import id_of, number_of, text_of, verdict_of
from whyso.evaluation.rows import Row, read_rows
from whyso.problem.errors import InvalidInput

TOLERANCE = 0.002

_FAMILIES = {
    **dict.fromkeys(["ATE", "ETT", "CDE", "NDE", "NIE"], "effects"),
    **dict.fromkeys(["PN", "PS"], "bounds"),
    "CEI": "identification",
    **dict.fromkeys(["BAS", "FAS", "IV"], "sets"),
}
_FILE_NAME = re.compile(rf"(?P<task>(?P<kind>{'|'.join(_FAMILIES)})-(?P<mode>[BPC])_.+)_EN\.jsonl?")
_SETS = {"BAS": "back-door adjustment set", "FAS": "front-door set", "IV": "set of instrumental variables"}
_SIZES = {"min-BAS": "minimal ", "max-BAS": "maximal "}
_OPTIONS = (1, 2, 3)
# The published question is a yes/no one even where its label is a number.
_ASKS_FOR_THE_NUMBER = "Give the change in that probability as a number."


def read_calm(path: Path) -> Benchmark:
    """Read one file, or those in and below a folder. A file's published name is all that says what it asks."""
    files = sorted(path.rglob("*_EN.json*")) if path.is_dir() else [path]
    named = [(file, name) for file in files if (name := _FILE_NAME.fullmatch(file.name))]
    if not path.exists():
        raise InvalidInput(f"There is no file or folder {path}.")
    if not named:
        raise InvalidInput(
            f"{path} {'holds no file that is' if path.is_dir() else 'is not'} named as CaLM's are, such as "
            f"ATE-P_ATE-basic_EN.json. The tasks that can be scored are {', '.join(_FAMILIES)}, in English."
        )
    questions = [
        _question(row, position, name)
        for file, name in named
        for position, row in enumerate(read_rows(file, "gt_answer", ()), 1)
    ]
    return Benchmark("calm", str(path), questions)


def _question(row: Row, position: int, name: re.Match[str]) -> Question:
    task, kind, mode = name["task"], name["kind"], name["mode"]
    label = row.cells.get("gt_answer")
    value = None if mode == "B" else number_of(label, row.place)
    if kind == "ETT" and value:
        value = -value  # The label is factual minus counterfactual, and the question asks about the reverse.
    return Question(
        id=f"{task}/{id_of(row.cells.get('index'), position)}",
        place=row.place,
        text=_about_a_graph(row, kind, task) if kind in ("CEI", *_SETS) else _about_numbers(row, kind, mode),
        answer=verdict_of(label, row.place) if mode == "B" else None,
        value=value,
        groups={"family": _FAMILIES[kind], "task": task},
        multiple_choice=mode == "C",
    )


def _about_numbers(row: Row, kind: str, mode: str) -> str:
    background = row.cells.get("background")
    if not isinstance(background, dict) or "data_info" not in background:
        raise InvalidInput(f'{row.place}: there is no "Background" that holds "data_info".')
    lines = [row.text("given_info"), text_of(background["data_info"]), row.text("instruction"), row.text("question")]
    if mode == "P" and _FAMILIES[kind] == "effects":
        lines.append(_ASKS_FOR_THE_NUMBER)
    return "\n".join(filter(None, lines))


def _about_a_graph(row: Row, kind: str, task: str) -> str:
    """These files hold only the pieces of a question."""
    vertices = row.cells.get("vertices")
    if not isinstance(vertices, list):
        raise InvalidInput(f'{row.place}: there is no list of "vertices".')
    lines = [f"A causal graph has the variables {', '.join(map(text_of, vertices))}."]
    effect = f"the causal effect of {row.text('treatment')} on {row.text('outcome')}"
    if kind == "CEI":
        lines.append(f"{row.text('di_edges')}.")
        if pairs := text_of(row.cells.get("bi_edges")):
            lines.append(f"There are unobserved confounders between {pairs}.")
        return "\n".join([*lines, f"Is {effect} identifiable?"])
    size = _SIZES.get(task.partition("_")[2], "")
    lines += [f"{row.text('edges')}.", f"Which option is a {size}{_SETS[kind]} for {effect}?"]
    return "\n".join([*lines, *(f"Option {number}: {row.text(f'option{number}')}" for number in _OPTIONS)])
