"""A script that gives the same number with pandas and DoWhy alone. Users' text enters it only through `repr`."""

import ast
import inspect
import re

from whyso.problem.answer import Step
from whyso.tools.estimation import recipes
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.fit import Fit

_WIDTH = 110


def script_step(sample: Sample, fit: Fit) -> Step:
    lines = [*sample.rows.table.loading(list(sample.rows.columns)), "data = data.dropna()"]
    if sample.compared:
        lines.append(f"data = data[data[{sample.treatment.name!r}].isin({list(sample.compared)!r})]")
    lines.append("x = {name: data[name].to_numpy(dtype=float) for name in data}")
    columns = ["np.ones(len(data))", *(" * ".join(factor.source() for factor in term) for term in fit.used)]
    if any(factor.kind in ("standard", "hinge") for term in fit.used for factor in term):
        lines.append("z = {name: (v - v.mean()) / (v.std() or 1) for name, v in x.items()}")
    lines += [f"t = {sample.treatment.source()}", f"y = {sample.outcome.source()}"]
    lines += [f"lever = {fit.instrument.source()}"] if fit.instrument else []
    lines += ["X = np.column_stack([", *_filled(columns), "])"] if fit.used else ["X = np.ones((len(data), 1))"]
    lines += [f"X[:, {place}] -= {shift!r} * t" for place, shift in fit.shifts.items()]
    lines.append(f"print({fit.call})")
    program = "\n\n\n".join([*_needed_by(fit.call), "\n".join(lines)]) + "\n"
    summary = "A script that reproduces the number with DoWhy."
    return Step.model_validate({"step": "script", "summary": summary, "program": program})


def _needed_by(call: str) -> list[str]:
    """The imports, and the recipes that the call leads to."""
    source = inspect.getsource(recipes)
    nodes, text, functions = ast.parse(source).body, f"{call} np pd", list[str]()
    for node in reversed(nodes):
        if isinstance(node, ast.FunctionDef) and re.search(rf"\b{node.name}\(", text):
            functions.insert(0, ast.get_source_segment(source, node) or "")
            text += " " + functions[0]
    imports = [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        and re.search(rf"\b{node.names[0].asname or node.names[0].name}\b", text)
    ]
    return ["\n".join(imports), *functions]


def _filled(items: list[str]) -> list[str]:
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return [f"    {line.rstrip()}" for line in lines]
