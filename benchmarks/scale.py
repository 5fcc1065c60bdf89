"""whyso.solve on large problems, at one and ten times each size, with every answer checked.

Times are the process's CPU time, as the median of several runs, and include parsing and the explanation. Ten times the
size is allowed ten times as long. A size past the stated limits is shown as not answered, and is no miss.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from itertools import combinations, product
from math import isclose
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from harness import ROOT, arguments, check

import whyso
from whyso.problem import limits

GRAPH_VARIABLES, GRAPH_SECONDS = 200, 0.05
EQUATIONS, EQUATION_SECONDS = 1000, 1
TABLE_VARIABLES, TABLE_SECONDS = 50, 1
REPEATS = 9

Parents = dict[str, list[str]]


def timed(problem: dict[str, Any]) -> tuple[whyso.Answer, float]:
    seconds = []
    for _ in range(REPEATS):
        started = time.process_time()
        answer = whyso.solve(problem)
        seconds.append(time.process_time() - started)
    return answer, median(seconds)


def judge(name: str, seconds: float, most: float, right: bool) -> bool:
    figure = f"{1000 * seconds:.0f} ms, {'right' if right else 'WRONG'}"
    return check(name, figure, f"{1000 * most:.0f} ms", right and seconds <= most)


def sparse(size: int) -> Parents:
    """Each variable has two causes among the six before it."""
    random = Random(0)
    return {f"V{i}": [f"V{j}" for j in random.sample(range(max(0, i - 6), i), min(i, 2))] for i in range(size)}


def edges(parents: Parents) -> list[str]:
    return [f"{cause} -> {effect}" for effect, causes in parents.items() for cause in causes]


def closure(start: Collection[str], steps: Callable[[str], Collection[str]]) -> set[str]:
    found, pending = set(start), list(start)
    while pending:
        new = set(steps(pending.pop())) - found
        found |= new
        pending += new
    return found


def separated(parents: Parents, first: str, second: str, given: Collection[str]) -> bool:
    """By Lauritzen's moral graph."""
    near = {name: set() for name in closure([first, second, *given], parents.get)}
    for name in near:
        for one, other in combinations({name, *parents[name]}.difference(given), 2):
            near[one].add(other)
            near[other].add(one)
    return second not in closure([first], near.get)


def graph_questions(times: int) -> bool:
    """Z -> X -> M -> Y, where the rest of the graph, a tenth of it unobserved, confounds X and Y."""
    size = times * GRAPH_VARIABLES
    parents = sparse(size - 4)
    above_x, above_y = [f"V{size // 2}", f"V{size // 2 + 1}"], [f"V{size - 5}", f"V{size - 6}"]
    parents |= {"Z": [], "X": ["Z", *above_x], "M": ["X"], "Y": ["M", *above_y]}
    hidden = [f"V{i}" for i in range(3, size - 10, 10)]
    back_doors = parents | {"M": []}

    def yes_if(truth: bool) -> Callable[[whyso.Answer], bool]:
        return lambda answer: answer.answer == ("yes" if truth else "no")

    def is_minimal(members: list[str]) -> bool:
        fewer = (set(members) - {member} for member in members)
        works = set(members).isdisjoint(hidden) and separated(back_doors, "X", "Y", members)
        return works and not any(separated(back_doors, "X", "Y", each) for each in fewer)

    questions = {
        "causes(V1 -> Y)": yes_if("V1" in closure(["Y"], parents.get)),
        "independent(Z, Y | M)": yes_if(separated(parents, "Z", "Y", ["M"])),
        f"adjusts(X -> Y by {', '.join(above_x)})": yes_if(separated(back_doors, "X", "Y", above_x)),
        "identifiable(X -> Y)": yes_if(True),
        "instruments(X -> Y)": lambda answer: ["Z"] in (answer.sets or []) and all(map(is_instrument, answer.sets)),
        "frontdoor_sets(X -> Y)": lambda answer: answer.sets == [["M"]],
        "adjustment_sets(X -> Y)": lambda answer: bool(answer.sets) and all(map(is_minimal, answer.sets)),
    }

    def is_instrument(members: list[str]) -> bool:
        return not separated(parents, *members, "X", []) and separated(parents | {"X": []}, *members, "Y", [])

    met = []
    for query, is_right in questions.items():
        answer, seconds = timed({"graph": edges(parents), "unobserved": hidden, "query": query})
        name = f"{query.partition('(')[0]}, {size:,} variables"
        met.append(judge(name, seconds, times * GRAPH_SECONDS, is_right(answer)))
    return all(met)


def equations(count: int) -> bool:
    """Each variable depends on the two before it. Had the first been different, what would the last have been?"""
    random = Random(0)
    rules = {"{} xor {}": lambda a, b: a ^ b, "not {} xor {}": lambda a, b: 1 ^ a ^ b}
    chosen = [random.choice(list(rules)) for _ in range(count)]
    parents = {f"V{i + 2}": [f"V{i}", f"V{i + 1}"] for i in range(count)}
    facts = [f"{name} = {rule.format(*parents[name])}" for name, rule in zip(parents, chosen, strict=True)]
    before, last = 0, 1
    for rule in chosen:
        before, last = last, rules[rule](before, last)
    name, most = f"{count:,} chained equations", EQUATION_SECONDS * count / EQUATIONS
    try:
        query = f"P(V{count + 1}[V0=0]={last} | V0=1, V1=1)"
        answer, seconds = timed({"graph": edges(parents), "facts": facts, "query": query})
    except whyso.LimitExceeded as refusal:
        print(f"--   {name}: not answered. {refusal}", flush=True)
        return count > limits.VARIABLES
    return judge(name, seconds, most, answer.value == 1)


def tables(times: int, pgmpy: Path) -> bool:
    """The chance of a variable in the middle, given one near the start and the last."""
    size, random = times * TABLE_VARIABLES, Random(0)
    parents = sparse(size)
    chances = {name: [random.randint(5, 95) / 100 for _ in range(2 ** len(own))] for name, own in parents.items()}
    facts = []
    for name, own in parents.items():
        for states, chance in zip(product("01", repeat=len(own)), chances[name], strict=True):
            given = ", ".join(map("=".join, zip(own, states, strict=True)))
            facts.append(f"P({name}=1{' | ' if given else ''}{given}) = {chance:.2f}")
    target, evidence = f"V{size // 2}", {"V2": 0, f"V{size - 1}": 1}
    query = f"P({target}=1 | {', '.join(f'{name}={state}' for name, state in evidence.items())})"
    answer, seconds = timed({"graph": edges(parents), "facts": facts, "query": query})

    task = {"parents": parents, "chances": chances, "target": target, "evidence": evidence, "repeats": REPEATS}
    script = Path(__file__).with_name("time_pgmpy.py")
    run = subprocess.run(
        [pgmpy, "-W", "ignore", script], input=json.dumps(task), stdout=subprocess.PIPE, text=True, check=True
    )
    value, whole, query_alone = json.loads(run.stdout.splitlines()[-1])
    right = answer.value is not None and isclose(answer.value, value, rel_tol=1e-9)
    fast = judge(f"full tables, {size} variables", seconds, times * TABLE_SECONDS, right)
    figure = (
        f"{1000 * seconds:.0f} ms against {1000 * whole:.0f} ms, "
        f"of which pgmpy's query takes {1000 * query_alone:.0f} ms once its network is built"
    )
    return check(f"against pgmpy, {size} variables", figure, "faster", seconds < whole) and fast


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--pgmpy", type=Path, default=ROOT / ".venv-pgmpy/bin/python", help="a Python that has pgmpy")
    options = parser.parse_args()
    if not options.pgmpy.exists():
        parser.error(f"{options.pgmpy} does not exist")
    met = []
    for times in 1, 10:
        met += [graph_questions(times), equations(times * EQUATIONS), tables(times, options.pgmpy)]
    met.append(equations(limits.VARIABLES - 2))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
