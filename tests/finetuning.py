"""Runs `whyso finetune` in the test's own process, so that its libraries are imported once."""

import json

from running import ROOT
from typer.testing import CliRunner

from whyso.cli.commands import app

CODE = ROOT / "examples/code.json"


def finetune(file, out, *options) -> dict:
    """What `--json` prints. whyso's errors are raised."""
    arguments = ["finetune", file, "--out", out, "--json", *options]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
