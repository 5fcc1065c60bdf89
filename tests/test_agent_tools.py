"""What a model reads about the tools, and what it is told when it gets a call wrong."""

import asyncio
import json
import re

import jsonschema
import pytest
from running import PROBLEM, QUESTION, ROOT
from scripted import Scripted

import whyso
from whyso.agents import pitfalls
from whyso.agents.results import Result
from whyso.agents.toolbox import TOOLS, InProcess
from whyso.problem.shorthand import SHORTHANDS
from whyso.problem.syntax import GRAPH_SETS, GRAPH_TESTS

SOLVE = TOOLS["solve"]
ARGUMENTS = {name: schema["description"] for name, schema in SOLVE.schema["properties"].items()}
TAUGHT = "\n".join([SOLVE.description, *ARGUMENTS.values()])
RATES = ["P(a=1) = 1/4", "P(b=1 | a=1) = 3/5", "P(b=1 | a=0) = 1/5"]
SOUND = {"graph": ["a -> b"], "facts": RATES, "query": "P(b=1)"}
TREATED_FIRST = {"variables": {"a": ["treated", "control"]}, "facts": ["P(b | a=treated) = 1", "P(b | a=control) = 0"]}


def call(tool="solve", model=None, /, **arguments):
    result = asyncio.run(TOOLS[tool].call(InProcess(model=model), arguments))
    jsonschema.validate(result, Result.model_json_schema())
    return result


def refusal(tool="solve", /, **arguments):
    with pytest.raises(whyso.WhysoError) as caught:
        call(tool, **arguments)
    return str(caught.value)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_description_survives_clients_that_cut_it(tool):
    assert len(tool.description) <= 1024
    jsonschema.Draft202012Validator.check_schema(tool.schema)
    assert not re.search(r"\$ref|anyOf", json.dumps(tool.schema))


def test_solve_takes_every_field_of_a_problem_and_teaches_every_query():
    assert ARGUMENTS.keys() == {*whyso.Problem.model_fields, "trace"}
    assert [name for name in (*SHORTHANDS, *GRAPH_TESTS, *GRAPH_SETS) if f"{name}(" not in ARGUMENTS["query"]] == []


def test_the_example_in_the_description_is_a_sound_call():
    parts = re.search(r'graph (\[.*?\]), facts (\[.*?"\]), query (".*?")', SOLVE.description)
    example = dict(zip(["graph", "facts", "query"], map(json.loads, parts.groups()), strict=True))
    assert call(**example)["missing"]
    assert call(**example | {"query": re.search(r"P\(wilt\[.*?\)", SOLVE.description)[0]})["bounds"]


def test_every_form_that_is_taught_parses():
    problem = {"graph": ["a -> m -> b -> c <- a", "d", "size"], "variables": {"size": ["small", "medium", "large"]}}
    known, _, unknown = ARGUMENTS["query"].partition("To learn causes from correlations")
    queries = re.findall(r"\b\w+\((?:[^()]|\([^()]*\))+\)", known)
    graph, *stated = re.findall(r'"(.*?)"', unknown)
    for claim in re.findall(r"\b(?:causes|common)\w*\(.*?\)", unknown):
        assert whyso.solve({"graph": [graph], "facts": stated, "query": f"follows({claim})"}).status == "solved"
    facts = re.findall(r'"(P\(.*?|c = .*?)"', ARGUMENTS["facts"])
    assumptions = re.findall(r'"(\w+\(.*?)"', ARGUMENTS["assume"])
    assert len(queries) > 20 and len(facts) > 5 and len(assumptions) == 3
    for query in queries:
        whyso.solve(problem | {"query": query})
    for field, line in [*(("facts", fact) for fact in facts), *(("assume", line) for line in assumptions)]:
        whyso.solve(problem | {field: [line], "query": "causes(a -> b)"})


def test_the_description_shares_no_passage_with_the_test_questions():
    def passages(text):
        words = re.findall(r"[a-z]{2,}|\d\d+", text.lower())
        return {tuple(words[start : start + 6]) for start in range(len(words) - 5)}

    lines = (ROOT / "tests/cases/own-words.jsonl").read_text().splitlines()
    assert passages(TAUGHT) & set().union(*(passages(json.loads(line)["question"]) for line in lines)) == set()


def test_the_compact_result_is_the_answer_without_its_working():
    problem = json.loads(PROBLEM.read_text())
    whole, result = whyso.solve(problem).model_dump(), call(**problem)
    assert {"status", "answer", "value", "bounds", "assumptions", "missing", "fragile", "explanation"} <= result.keys()
    assert not {"trace", "usage", "problem"} & result.keys()
    assert all(whole[name] == value for name, value in result.items() if name not in ("id", "cautions"))
    assert call(**problem, trace=True)["trace"] == whole["trace"]


def test_no_set_at_all_is_still_reported():
    assert call(graph=["a -> b", "a <-> b"], query="adjustment_sets(a -> b)")["sets"] == []


def test_ask_shows_what_it_assumed_and_a_problem_that_solve_takes():
    question = (
        "The probability of traffic given rain is 70%. The probability of traffic given no rain is 30%. "
        "Will rain increase the chance of traffic?"
    )
    asked = call("ask", question=question)
    assert asked["assumptions"] and asked["strict_bounds"] and "trace" not in asked
    assert call(**asked["problem"])["value"] == asked["value"] == 0.4
    assert call("ask", question=question, strict=True)["status"] == "undetermined"


def test_ask_sends_the_agent_to_solve_when_it_cannot_help():
    unread = call("ask", question="Hmm, so what gives?")
    assert unread["status"] == "unreadable" and "`solve`" in unread["cautions"][0]
    assert "`solve` tool needs nothing" in refusal("ask", question=QUESTION, method="cot")


def test_a_model_s_word_is_flagged():
    result = call("ask", Scripted(["Answer: yes"]), question=QUESTION, method="io")
    assert result["status"] == "unverified" and "nothing has checked it" in result["cautions"][0]


@pytest.mark.parametrize("name", ["model", "base_url", "url", "path", "samples", "background"])
def test_a_call_cannot_choose_a_model_an_address_or_a_file(name):
    assert f'There is no argument "{name}"' in refusal("ask", question=QUESTION, **{name: "x"})


@pytest.mark.parametrize(
    "slip",
    [
        {"graph": '["a -> b"]', "facts": json.dumps(RATES)},
        {"variables": '{"a": [0, 1]}'},
        {"variables": None, "assume": None, "unobserved": "[]", "trace": "false"},
    ],
    ids=str,
)
def test_a_slip_with_one_meaning_is_forgiven(slip):
    assert call(**SOUND | slip)["value"] == 0.3


MISTAKES = [
    ({"query": None}, "`query` is missing. It must be one string, such as"),
    ({"query": ["P(a)", "P(b)"]}, "`query` must be one string"),
    ({"graph": "a -> b"}, '`graph` must be a list of strings, such as ["a -> b", "a <-> b"]. It was "a -> b".'),
    ({"graph": "['a -> b']"}, "`graph` must be a list of strings"),
    ({"graph": [["a", "b"]]}, "`graph` must be a list of strings"),
    ({"facts": {"P(a)": 0.3}}, "`facts` must be a list of strings"),
    ({"variables": ["a", "b"]}, "`variables` must be an object of lists of strings"),
    ({"variables": {"a": [False, True]}}, "`variables` must be an object of lists of strings"),
    ({"assumptions": []}, "Did you mean `assume`?"),
    ({"edges": []}, "The arguments are variables, graph, unobserved, facts, assume, query, trace."),
    ({"evidence": {"a": 1}}, "goes after the query's bar"),
    ({"problem": SOUND}, "Send its fields as the arguments"),
    ({"graph": ["a -> b, b -> c"]}, "one edge to a string"),
    ({"graph": ["heavy rain -> b"]}, "A name has no spaces"),
    ({"graph": ["a -> b -> a"]}, "each time its own variable"),
    ({"assume": ["no confounding"]}, "leaving edges out"),
    ({"unobserved": ["u"]}, "Draw its arrows"),
    ({"facts": ["P(b=yes | a=yes) = 0.3"]}, "declare yours in `variables`"),
    ({"facts": ["b = yes"]}, "put it after the query's bar"),
    ({"facts": ["b"]}, "put it after the query's bar"),
    ({"facts": ["a = 0.3"]}, '"P(a=1) = 17%"'),
    ({"facts": ["b = a || a"]}, "with not, and, or, xor"),
    ({"facts": ["do(a=1)"]}, "only inside P(), after the bar"),
    ({"facts": ["P(a) = 30"]}, "0.17, 17%"),
    ({"facts": ["P(a) = 1,000/3,000"]}, "no thousands separators"),
    ({"facts": ["P(a) = unknown"]}, "Do not guess"),
    ({"facts": ["P(b | a) > P(b | not a)"]}, "a fact of its own"),
    ({"facts": ["P(a) = 0.3, P(b) = 0.2"]}, "one fact to a string"),
    ({"facts": ["monotonic(a -> b)"]}, "Move this line to `assume`"),
    ({"facts": ["a -> b"]}, "goes in `graph`"),
    ({"query": "P(b | do(a))"}, "do() names a state"),
    ({"query": "P(b=1, do(a=1))"}, "P(b=1 | do(a=1))"),
    ({"query": "P(b=1) | do(a=1)"}, "only inside P()"),
    ({"query": "ATE(do(a=1) -> b)"}, "only inside P()"),
    ({"query": "P(b_{a=0}=1)"}, "as b[a=0]"),
    ({"query": "P(b(a=0)=1)"}, "as b[a=0]"),
    ({"query": "P(b[do(a=0)]=1)"}, "as b[a=0]"),
    ({"query": "P(b_0=1)"}, "not as a new name"),
    ({"query": "P(b=1 | a=1 and b=0)"}, "join them with commas"),
    ({"query": "RR(a -> b)"}, "observed_RR(X -> Y) for the groups as they are"),
    ({"query": "ATE(a, b)"}, "ATE(a -> b) > 0"),
    ({"query": "E[b | a=1]"}, "P(b=1 | a=1)"),
    ({"query": "Does a cause b?"}, "no English"),
    ({"query": "P(a); P(b)"}, "make a call for each"),
]


@pytest.mark.parametrize(("mistake", "advice"), MISTAKES, ids=[str(mistake) for mistake, _ in MISTAKES])
def test_an_error_says_how_to_mend_the_call(mistake, advice):
    assert advice in refusal(**SOUND | mistake)


def test_one_error_names_every_bad_argument_and_stays_short():
    message = refusal(graph="a" * 100_000, facts=3, **{"z" * 100_000: 1})
    assert all(word in message for word in ("no argument", "`graph`", "`facts`", "`query`")) and len(message) < 1000


def test_a_limit_stays_a_limit():
    with pytest.raises(whyso.LimitExceeded):
        call(query="1" * 6000)


@pytest.mark.parametrize(
    ("written", "advice", "mended"),
    [
        (
            {"graph": ["a -> b"], "facts": ["b = 1"], "query": "P(b[a=0]=1)"},
            "put it after the query's bar",
            {"facts": ["b = a"], "query": "P(b[a=0]=1 | b=1)"},
        ),
        ({"facts": RATES[:2], "query": "P(a=1 | b=1)"}, "a is not in `graph`", {"graph": ["a -> b"], "facts": RATES}),
        ({"variables": {"a": [0, 1], "b": [0, 1]}, "query": "causes(a -> b)"}, "not in `graph`", {"graph": ["a -> b"]}),
        (
            {"graph": ["c -> b"], "facts": ["P(a) = 1/2"], "query": "ATE(a -> b)"},
            "The query relates a to b",
            {"graph": ["a -> b"], "facts": RATES},
        ),
        (
            {"graph": ["a -> b"], "facts": ["b = a"], "query": "P(b=0 | do(a=0), b=0)"},
            "put the change in brackets",
            {"query": "P(b[a=1]=0 | b=0)"},
        ),
        (
            {
                "variables": {"a": ["yes", "no"]},
                "graph": ["a -> b"],
                "facts": ["P(b | a=yes) = 3/5", "P(b | a=no) = 1/5"],
                "query": "ATE(a -> b)",
            },
            'List its states as ["no", "yes"]',
            {"variables": {"a": ["no", "yes"]}},
        ),
    ],
    ids=["observation", "no graph", "no graph to ask about", "cause not drawn", "do for would have", "yes first"],
)
def test_a_call_that_would_get_a_confident_wrong_answer_is_refused(written, advice, mended):
    wrong, right = whyso.solve(written), call(**written | mended)
    assert wrong.status == right["status"] == "solved"
    assert (wrong.answer, wrong.value) != (right["answer"], right["value"])
    assert advice in refusal(**written)


def test_do_with_its_own_variable_seen_is_refused():
    assert "in brackets" in refusal(**SOUND | {"query": "P(b=1 | do(a=0), a=1)"})


def test_no_sound_problem_is_refused():
    for line in (ROOT / "tests/cases/hard-problems.jsonl").read_text().splitlines():
        pitfalls.check(whyso.Problem.of(json.loads(line)["problem"]))


def test_variables_may_be_independent_on_purpose():
    assert call(graph=["a", "b"], facts=["P(a) = 1/2", "P(b) = 1/5"], query="P(a, b)")["value"] == 0.1
    assert call(facts=["P(a) = 1/5"], query="P(not a)")["value"] == 0.8


@pytest.mark.parametrize(
    ("change", "cautions"),
    [
        ({}, []),
        ({"query": "ATE(a -> b)"}, ["no hidden common cause"]),
        ({"query": "ATE(a -> b)", "graph": ["a -> b", "a <-> b"]}, ["Do not fill the gap"]),
        (TREATED_FIRST | {"query": "P(b | a)"}, ["the second was taken: a=control"]),
        (TREATED_FIRST | {"query": "P(b | a = treated)"}, []),
        ({"variables": {"a": [0, 1]}, "query": "P(b | a)"}, []),
        ({"facts": [*RATES, "a = 1"]}, ["whole population: `a = 1`", "report the clash"]),
        ({"facts": [RATES[1], "P(a=1) = 100%"]}, ["whole population: `P(a=1) = 100%`"]),
        ({"graph": ["a -> b -> c", "b <-> c"], "query": "P(b | do(a=1), c=1)"}, ["c was taken as measured after", ""]),
        ({"graph": ["a -> b <-> c"], "query": "P(b | do(a=1), c=1)"}, ["Do not fill the gap"]),
    ],
    ids=str,
)
def test_cautions_come_only_where_they_apply(change, cautions):
    given = call(**SOUND | change)["cautions"]
    assert all(words in caution for words, caution in zip(cautions, given, strict=True))
