"""Finding the program in a reply, and the part of a program that leads to a result. Nothing here runs any of it."""

import ast
import re
import textwrap
import warnings
from collections import defaultdict

from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.exchange import Unclear
from whyso.llm.chat import Reply

_LONGEST_PROGRAM = 30_000
_FENCE = re.compile(r"(?<!`)(?P<mark>`{3,}+) ?(?P<language>[\w+-]*+)[^`]*+$")
_PYTHON = ("python", "python3", "py", "")
_FILE = "<a model's program>"

# Remarks on a model's style, such as a stray backslash, are not for the user's terminal.
warnings.filterwarnings("ignore", module=_FILE)


def program_in(reply: Reply) -> str:
    """The last block of Python that prints, since drafts come first. Raises Unclear."""
    if reply.cut_off:
        raise Unclear("the reply was cut off by the token limit")
    said = without_thinking(reply.text)
    blocks = _blocks(said)
    if not blocks and "print(" in said:
        blocks = [said]
    if not blocks:
        raise Unclear("the reply has no block of Python")
    program = next((block for block in reversed(blocks) if "print(" in block), blocks[-1])
    if len(program) > _LONGEST_PROGRAM:
        raise Unclear(f"the program is longer than {_LONGEST_PROGRAM:,} characters")
    return program.encode(errors="replace").decode()


def _blocks(text: str) -> list[str]:
    blocks: list[tuple[str, list[str]]] = []
    mark = ""
    for line in text.replace("\r\n", "\n").split("\n"):
        if mark and line.strip().startswith(mark):
            mark = ""
        elif mark:
            blocks[-1][1].append(line)
        elif opening := _FENCE.search(line):
            mark = opening["mark"]
            blocks.append((opening["language"].lower(), []))
    python = (textwrap.dedent("\n".join(lines)).strip() for language, lines in blocks if language in _PYTHON)
    return [block for block in python if block]


def parsed(program: str) -> ast.Module:
    """Raises Unclear."""
    try:
        return ast.parse(program, _FILE)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unclear("the program is not plain Python 3.11, so it could not be checked") from None


def leading_to(tree: ast.Module, label: str | None) -> list[ast.AST]:
    """The nodes of every top-level statement that may bear on the line printed with `label`, or with None on any line.

    It errs towards too many, so what it leaves out has no part in the result.
    """
    statements = [statement for statement in tree.body if not _is_text(statement)]
    starts = [statement for statement in statements if _prints(statement, label)]
    if not starts or any(
        isinstance(start, ast.FunctionDef | ast.ClassDef) or _is_assignment(start) for start in starts
    ):
        starts = statements
    writers = defaultdict(list)
    for statement in statements:
        for name in _may_change(statement):
            writers[name].append(statement)
    reached, waiting = set(starts), list(starts)
    while waiting:
        for name in _names(waiting.pop()):
            new = set(writers.pop(name, ())) - reached
            reached |= new
            waiting += new
    nodes = [node for statement in statements if statement in reached for node in ast.walk(statement)]
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr) and _is_text(node)}
    return [node for node in nodes if node not in docstrings]


def is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "print"


def texts(nodes: list[ast.AST]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _prints(statement: ast.stmt, label: str | None) -> bool:
    nodes = list(ast.walk(statement))
    if label is None:
        return any(map(is_print, nodes))
    return any(line.strip().startswith(f"{label}:") for text in texts(nodes) for line in text.splitlines())


def _may_change(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name} | _names(statement)
    if isinstance(statement, ast.Assert) or (isinstance(statement, ast.Expr) and is_print(statement.value)):
        return set()
    if _is_assignment(statement):
        stored = (node for node in ast.walk(statement) if isinstance(getattr(node, "ctx", None), ast.Store))
        return {name for node in stored for name in _names(node)}
    return _names(statement)


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)} - {"print"}


def _is_assignment(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign)


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
