"""Reading an evaluation's folder."""

import json
import shutil

import pytest
from running import ROOT

from whyso.evaluation.settings import Cell
from whyso.evaluation.stored import open_folder
from whyso.problem.errors import InvalidInput


@pytest.fixture
def old(tmp_path):
    """A folder from before grids."""
    return shutil.copytree(ROOT / "tests/formats/evaluation-1", tmp_path / "old")


def test_a_folder_from_before_grids_opens_whole(old):
    stored = open_folder(old)
    [cell] = stored.summary.cells
    assert (stored.cells, cell.cell, cell.counts.right, cell.cost) == ([Cell("auto")], Cell("auto"), 2, 0)
    lines = [json.loads(line) for line in (old / "results.jsonl").read_text().splitlines()]
    for position, (result, line) in enumerate(zip(stored.results(), lines, strict=True), 1):
        assert (result.position, result.cell) == (position, Cell("auto"))
        assert line.items() <= result.model_dump(mode="json").items()


def test_only_the_last_line_may_be_torn(old):
    first, second = (old / "results.jsonl").read_text().splitlines(keepends=True)
    (old / "summary.json").unlink()
    (old / "results.jsonl").write_text(first + second[:50])
    assert [result.position for result in open_folder(old).results()] == [1]
    (old / "results.jsonl").write_text(first[:50] + "\n" + second)
    with pytest.raises(InvalidInput, match="line 1 is damaged"):
        list(open_folder(old).results())


def test_a_later_format_is_refused(old):
    (old / "summary.json").write_text('{"format_version": 2}')
    with pytest.raises(InvalidInput, match="later version"):
        open_folder(old)
