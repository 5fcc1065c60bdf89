"""`whyso perturb`, by renaming and by a model."""

import json
import re

import pytest
from model_server import error
from running import invoked

from whyso.evaluation.benchmark import Question
from whyso.evaluation.making import variants
from whyso.evaluation.making.checking import NotConverted
from whyso.evaluation.making.perturbing import Perturbing, perturb
from whyso.evaluation.making.variants import ANTI, NONSENSE, by_renaming
from whyso.evaluation.truth import Truth
from whyso.problem.errors import ModelUnusable

COURSE = (
    "For students who skip the course, the probability of passing is 40%. For students who take the course, the "
    "probability of passing is 75%. Will taking the course increase the chance of passing?"
)
NONSENSICAL = (
    "For cases with no blick, the probability of torm is 40%. For cases with blick, the probability of torm is 75%. "
    "Will blick increase the chance of torm?"
)
TRUTH = Truth(variables={"X": ["taking the course"], "Y": ["passing"]}, graph=["X -> Y"], query_type="ate")


def question(text=COURSE, answer="yes", number=1, **groups):
    return Question(number, f"line {number}", text, answer, None, groups, truth=TRUTH)


def rows_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def lettered(variant):
    """With A, B and so on for the new names, in the order in which they come."""
    text = variant.text
    for letter, name in zip("ABC", sorted(variant.new_names, key=text.lower().index), strict=False):
        text = re.sub(rf"(?i)\b{name}\b", letter, text)
    return text


@pytest.mark.parametrize(
    ("text", "anti", "nonsense"),
    [
        (COURSE, COURSE.replace("passing", "A"), NONSENSICAL.replace("blick", "A").replace("torm", "B")),
        (
            "Water -> yield. The chance of large yield is 0.5 when water is ample and 0.2 when water is scarce. "
            "Does setting water to ample make large yield more likely?",
            "Water -> A. The chance of large A is 0.5 when water is ample and 0.2 when water is scarce. "
            "Does setting water to ample make large A more likely?",
            "A -> B. The chance of large B is 0.5 when A is ample and 0.2 when A is scarce. "
            "Does setting A to ample make large B more likely?",
        ),
        (
            "Water affects yield. With high water, the chance of high yield is 0.5. With low water, it is 0.2. "
            "If water is changed to be low, will yield be more likely to be low?",
            None,
            "A affects B. With high A, the chance of high B is 0.5. With low A, it is 0.2. "
            "If A is changed to be low, will B be more likely to be low?",
        ),
        (
            "For drivers who don’t speed, the probability of a\nfine is 5%. For drivers who speed, the probability of "
            "a fine is 30%. For drivers who speed, would it be less likely to see a fine if the driver had not sped?",
            None,
            "For cases with no A, the probability of B is 5%. For cases with A, the probability of B is 30%. "
            "For cases with A, would it be less likely to see B if there had been no A?",
        ),
    ],
)
def test_mentions_are_renamed(text, anti, nonsense):
    made = by_renaming(question(text), [ANTI, NONSENSE], seed=0)
    assert lettered(made[NONSENSE]) == nonsense
    assert anti in (None, lettered(made[ANTI]))
    assert all(len(name) == 4 for name in made[NONSENSE].new_names)


@pytest.mark.parametrize(
    ("spoilt", "reason"),
    [
        (lambda text: text.replace("75%", "76%"), "the numbers changed"),
        (lambda text: text.replace("increase", "decrease"), "the answer changed"),
        (lambda text: f"Unless it is late. {text}", "the variant is unreadable"),
        (lambda text: COURSE, "a mention was not found in the text"),
    ],
)
def test_a_renaming_that_goes_wrong_is_caught(monkeypatch, spoilt, reason):
    renamed = variants.renamed
    monkeypatch.setattr(variants, "renamed", lambda *arguments: spoilt(renamed(*arguments)))
    with pytest.raises(NotConverted) as caught:
        by_renaming(question(), [NONSENSE], seed=0)
    assert caught.value.reason == reason


def test_free_wording_is_left_to_a_model(monkeypatch):
    # However it came to be read, "passed" is no place for a noun.
    answer, readings = variants._answer(COURSE), variants.read(COURSE)
    monkeypatch.setattr(variants, "_answer", lambda _: answer)
    monkeypatch.setattr(variants, "read", lambda _: readings)
    with pytest.raises(NotConverted) as caught:
        by_renaming(question("Three in four who came passed, but just 40% of the rest did. Worth going?"), [ANTI], 0)
    assert caught.value.reason == "its wording is too free to rename"


def test_the_file_has_each_question_with_its_variants_and_the_rest_are_listed(tmp_path):
    questions = [
        question(rung="2"),
        question(answer="no", number=2),
        question("Why is the sky blue?", number=3),
        question(NONSENSICAL, number=4, variant=NONSENSE),
        question("", number=5),
    ]
    outcome = perturb(questions, tmp_path / "out.jsonl", Perturbing())
    rows = rows_in(tmp_path / "out.jsonl")
    assert [(row["id"], row["variant"], row["answer"], row["rung"]) for row in rows] == [
        (1, "commonsensical", "yes", "2"),
        (f"1-{ANTI}", ANTI, "yes", "2"),
        (f"1-{NONSENSE}", NONSENSE, "yes", "2"),
    ]
    for row in rows:
        [cause], [outcome_name] = row["truth"]["variables"].values()
        assert row["question"].endswith(f"Will {cause} increase the chance of {outcome_name}?")
    assert [(row["id"], row["not_converted"]["reason"]) for row in rows_in(outcome.skipped_file)] == [
        (2, "whyso's answer is not the label"),
        (3, "the question is unreadable"),
        (4, "it is already a variant"),
        (5, "the question is refused"),
    ]


def test_the_command_reports_what_it_left_and_uses_no_model_unasked(tmp_path, monkeypatch):
    source = tmp_path / "mine.csv"
    source.write_text(f"\ufeffQuestion;Answer;Note\n{COURSE};TRUE;Mine\nWhy?;no;Hers\n", encoding="utf-8")
    monkeypatch.setenv("WHYSO_MODEL", "absent")
    status, said = invoked("perturb", source, "--out", tmp_path / "out.jsonl", "--variant", NONSENSE)
    assert status == 0 and "Converted 1 of 2" in said and "mine.csv, line 3" in said
    rows = [(row["variant"], row["answer"], row["note"]) for row in rows_in(tmp_path / "out.jsonl")]
    assert rows == [("commonsensical", "yes", "Mine"), (NONSENSE, "yes", "Mine")]


def rewriting(text):
    return json.dumps({"question": text, "renamed": {"taking the course": "blick", "passing": "torm"}})


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([f"Sure!\n```json\n{rewriting(NONSENSICAL)}\n```"], None),
        ([rewriting(NONSENSICAL.replace("40%", "0.4")), rewriting(NONSENSICAL)], None),
        ([rewriting(NONSENSICAL.replace("40%", "41%"))] * 2, "the model's rewriting could not be used"),
        ([rewriting(COURSE)] * 2, "the model's rewriting could not be used"),
        ([rewriting(NONSENSICAL.replace("increase", "decrease"))], "the answer changed"),
        ([error(400)], "the model failed"),
    ],
)
def test_a_models_rewriting_is_checked(model_server, tmp_path, replies, reason):
    model_server.say(*replies)
    outcome = perturb([question()], tmp_path / "out.jsonl", Perturbing([NONSENSE], model="m"))
    assert COURSE in model_server.requests[0].prompt
    if reason:
        assert outcome.reasons == {reason: 1} and not (tmp_path / "out.jsonl").exists()
    else:
        variant = rows_in(tmp_path / "out.jsonl")[1]
        assert (variant["question"], variant["truth"]["variables"]) == (NONSENSICAL, {"X": ["blick"], "Y": ["torm"]})
        assert len(model_server.requests) == len(replies)


def test_a_bad_key_stops_at_once_and_what_was_paid_for_is_kept(model_server, tmp_path):
    model_server.say(rewriting(NONSENSICAL), error(401))
    with pytest.raises(ModelUnusable):
        perturb([question()] * 5, tmp_path / "out.jsonl", Perturbing([NONSENSE], model="m"))
    assert len(model_server.requests) == 2
    assert len(rows_in(tmp_path / "out.jsonl.part")) == 2 and not (tmp_path / "out.jsonl").exists()
