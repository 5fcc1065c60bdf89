"""`whyso estimate`, on the example table, in which training adds 5 to the score."""

import json
import subprocess
import sys

import pandas as pd
import pytest
from running import ROOT, invoked, run

import whyso

TABLE = ROOT / "examples/training.csv"
ASKED = ["--treatment", "trained", "--outcome", "score"]
EDGES = ["age -> trained", "age -> score", "site -> trained", "site -> score", "trained -> score"]


def value(*options):
    status, out = invoked("estimate", TABLE, *ASKED, *options, "--json")
    assert status == 0
    return json.loads(out)["value"]


def test_the_report_the_plot_and_the_script(tmp_path):
    plot, script = tmp_path / "plot.svg", tmp_path / "again.py"
    status, out, errors = run("estimate", TABLE, *ASKED, "--adjust", "age,site", "--plot", plot, "--script", script)
    assert (status, errors) == (0, "")
    assert float(out.split()[0]) == pytest.approx(5, abs=1)
    for part in "Unadjusted:", "6 dropped", "Treated is trained = yes", "Overlap", "Balance", "placebo", "subset":
        assert part in out
    assert "<svg" in plot.read_text()
    assert float(subprocess.check_output([sys.executable, script])) == pytest.approx(float(out.split()[0]), rel=1e-5)


def test_a_graph_as_text_or_as_a_file_as_people_save_it(tmp_path):
    lines, problem = tmp_path / "graph.txt", tmp_path / "graph.json"
    lines.write_bytes("\r\n".join(["# As drawn", *EDGES, ""]).encode("utf-8-sig"))
    problem.write_text(json.dumps({"graph": EDGES}))
    found = {value("--graph", graph) for graph in (", ".join(EDGES), lines, problem)}
    assert found == {value("--adjust", "age", "--adjust", "site")}


def test_a_large_table_shows_progress_apart_from_the_json(tmp_path):
    pd.concat([pd.read_csv(TABLE)] * 100).to_csv(path := tmp_path / "large.csv", index=False)
    status, out, errors = run("estimate", path, *ASKED, "--instrument", "invited", "--json")
    assert (status, json.loads(out)["status"]) == (0, "estimated")
    assert "Used 59,400" in errors and "placebo" in errors


def test_with_no_design_it_says_what_is_needed():
    status, out = invoked("estimate", TABLE, *ASKED)
    assert status == 0 and out.startswith("Undetermined") and "randomized" in out and "2.08" not in out


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--adjust", "age", "--randomized"], "one design"),
        (["--adjust", "score"], "both the outcome and a covariate"),
        (["--randomized", "--script", TABLE], "should end in .py"),
        (["--randomized", "--treated", "maybe"], "has the values no and yes"),
    ],
)
def test_bad_options_are_named(options, fault):
    with pytest.raises(whyso.InvalidInput, match=fault):
        value(*options)
