"""Runs the examples in README.md and docs/, and follows their links.

A page's blocks run in order, in a scratch folder that holds examples/. `python` blocks share one namespace, `sh`
blocks must exit with 0, and `json` blocks that hold a problem must solve. A block that names port 8000 gets a running
server, and one that names port 11434 a mock model. A `<!-- not run: reason -->`
line before a block skips it. Blocks that name the example table need an extra, so `make test-tables` runs them.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from model_server import obliging
from running import ROOT, serving

import whyso

BLOCK = re.compile(
    r"^(?P<skipped> *<!-- not run: \S.*-->\n+)?(?P<indent> *)```(?P<language>\w*)\n(?P<code>(?:.*\n)*?) *```$",
    re.MULTILINE,
)
DOCUMENTED_SERVER = re.compile(r"(http://)?(127\.0\.0\.1|localhost):8000")
DOCUMENTED_MODEL = "http://localhost:11434/v1"
TABLE = "examples/training.csv"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(scope="module")
def server_url():
    with serving() as url:
        yield url


def run_example(language: str, code: str, namespace: dict) -> None:
    if language == "python":
        exec(code, namespace)
    elif language == "json":
        document = json.loads(code)
        if isinstance(document, dict) and "query" in document:
            whyso.solve(document)
    elif language in ("sh", "bash"):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", code], input="", capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("page", "with_table"),
    [
        *(pytest.param(page, False, id=page.name) for page in PAGES),
        *(
            pytest.param(page, True, id=f"{page.name}, tables", marks=pytest.mark.tables)
            for page in PAGES
            if TABLE in page.read_text(encoding="utf-8")
        ),
    ],
)
def test_examples_run(page, with_table, tmp_path, monkeypatch, request):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    text = page.read_text(encoding="utf-8")
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        if block["skipped"] or (TABLE in block["code"]) != with_table:
            continue
        code = re.sub(f"(?m)^{block['indent']}", "", block["code"])
        code = DOCUMENTED_SERVER.sub(lambda _: request.getfixturevalue("server_url"), code)
        if DOCUMENTED_MODEL in code:
            model = request.getfixturevalue("model_server")
            model.say(obliging)
            code = code.replace(DOCUMENTED_MODEL, model.url)
        try:
            run_example(block["language"], code, namespace)
        except Exception as error:
            line = text.count("\n", 0, block.start()) + 1
            error.add_note(f"In the example at {page.name}, line {line}.")
            raise


def prose_of(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = prose_of(ROOT / "README.md")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []
