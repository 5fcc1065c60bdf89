"""What the built-in reader makes of questions about five made-up tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from whyso.graphs.estimate_entry import table_of
from whyso.reader.tables.read import read_question
from whyso.reader.tables.reading import Unplaced

YES_NO = ["no", "yes"]
COLUMNS = {
    "training": {
        "age": 0, "site": ["north", "south", "west"], "invited": YES_NO, "trained": YES_NO, "score": 0,
        "passed": YES_NO,
    },
    "clinic": {
        "Age": 0, "sex": ["female", "male"], "smoker": YES_NO, "treatment_arm": ["drug", "placebo"],
        "blood_pressure": 0, "recovered": YES_NO, "status": ["alive", "dead"], "bmi": 0, "lottery": [0, 1],
    },
    "farm": {
        "soil_type": ["clay", "loam", "sand"], "rainfall_mm": 0, "fertilizer": [0, 1], "irrigation": ["drip", "flood"],
        "crop_yield": 0, "pests": [0, 1], "subsidy": [0, 1],
    },
    "shop": {
        "Email Sent": [True, False], "Visited Site": [0, 1], "Purchase": YES_NO, "Total Spend ($)": 0,
        "Region": ["east", "west"], "loyaltyYears": 0, "churned": [0, 1],
    },
    "awkward": {
        "treatment": ["control", "treated"], "outcome": 0, "change": 0, "quit_smoking": [0, 1], "diabetic": [1, 2],
        "no_show": YES_NO, "wage": 0, "wages": 0, "dose": [0, 10, 20], "a": 0, "income, net": 0,
    },
}  # fmt: skip


def made_up(columns):
    random = np.random.default_rng(0)
    return table_of(
        pd.DataFrame(
            {name: random.choice(kind, 60) if kind else random.normal(size=60) for name, kind in columns.items()}
        )
    )


def cases():
    for line in Path(__file__).with_name("ask_data_questions.txt").read_text().splitlines():
        if line.startswith("["):
            table = line.strip("[]")
        elif " => " in line:
            yield table, *line.partition(" # ")[0].split(" => ")


def in_short(question, table):
    try:
        reading = read_question(question.replace("\\n", "\n"), table)
    except Unplaced:
        return "declined"
    request, claim = reading.request, reading.claim
    cause = "/".join(filter(None, ["=".join(filter(None, [request.treatment, request.treated])), request.control]))
    edges = sorted(line.replace('"', "").replace(" -> ", ">").replace(" <-> ", "<>") for line in request.graph)
    parts = [
        request.query or f"{cause} > {'='.join(filter(None, [request.outcome, request.event]))}",
        request.instrument and f"instrument {request.instrument}",
        request.adjust and f"adjust {' '.join(sorted(request.adjust))}",
        edges and f"graph {' '.join(edges)}",
        request.randomized and "randomized",
        not reading.has_design and "no design",
        request.effect,
        claim and ("no verdict" if reading.no_verdict else f"{'not ' * claim.negated}{claim.direction}"),
    ]
    return "; ".join(filter(None, parts))


def test_a_column_may_share_its_name_with_the_words_of_the_question():
    question = "Treatment was randomized. What is the average treatment effect of the treatment on y among the treated?"
    assert in_short(question, made_up({"treat": [0, 1], "y": 0})) == "treat > y; randomized; att"


@pytest.mark.parametrize("name", COLUMNS)
def test_each_question_is_read_as_labelled(name):
    table = made_up(COLUMNS[name])
    expected = {question: reading for about, question, reading in cases() if about == name}
    assert {question: in_short(question, table) for question in expected} == expected
