"""Reading CausalToT's candidates and scores."""

import json
import re

import pytest
from running import ROOT

from whyso.graphs.causal_tot.candidates import read_candidates
from whyso.graphs.causal_tot.scores import read_scores
from whyso.graphs.prompting.exchange import Unclear

THREE = ["a -> b", "E[b | do(a)]", "a, {b}"]
LISTED = json.dumps(THREE)
REAL_REPLIES = ROOT.parent / "shared/data/tot-replies.jsonl"


@pytest.mark.parametrize(
    "reply",
    [
        f'{{"candidates": {LISTED}}}',
        f'We adjust for ["z"].\n```json\n{{"Candidates": {LISTED},}}\n```',
        f"Options: {{{LISTED[1:-1]}}}.",
        f"Options: {THREE}",
        f'{{"candidates": ["<attempt 1>", "<attempt 2>", "<attempt 3>"]}}\n{LISTED}',
        f'Like {{"X", "X", "X"}}: {LISTED}',
        f"{LISTED} Again: {LISTED}",
        json.dumps({f"candidate_{number}": text for number, text in enumerate(THREE, 1)}),
        "Here they are.\n" + "\n".join(f"**Candidate {number}:** {text}" for number, text in enumerate(THREE, 1)),
    ],
)
def test_candidates_are_read(reply):
    assert read_candidates(reply) == THREE


def test_any_number_of_candidates_is_kept():
    assert read_candidates('["a", "b", "c", "d"]') == ["a", "b", "c", "d"]
    assert read_candidates('{"a -> b, b -> c, a -> c"}') == ["a -> b, b -> c, a -> c"]


def test_a_graph_given_as_a_list_of_edges_is_one_candidate():
    assert read_candidates('{"candidates": [["a -> b", "b -> c"], ["a -> c"]]}') == ["a -> b, b -> c", "a -> c"]


@pytest.mark.parametrize(
    "reply",
    [
        "a -> b",
        "1. a -> b\n2. b -> c\n3. a -> c",
        '{"candidates": []}',
        '{"candidates": ["...", "", null]}',
        '{"candidates": ["a", "b", "c',
        '["a", "b"] or ["c", "d"]',
        "[8, 5, 2]",
        'The variables are {"a", "b"}. The graph is a -> b.',
        json.dumps(["a"] * 50),
    ],
)
def test_doubtful_candidates_are_refused(reply):
    with pytest.raises(Unclear):
        read_candidates(reply)


@pytest.mark.parametrize(
    "reply",
    [
        '{"scores": [4, 10, 7]}',
        'For [1, 2, 3]:\n```json\n{"scores": [4.0, "10", "7/10"]}\n```',
        'a -> b\n\nOptions: {"4", "10", "7"}.',
        f"Options: {THREE} -> Scores: [4, 10, 7]",
        'From 1 - 10, like {"X", "X", "X"}.\n{"4", "10", "7"}',
        '{"scores": [<score 1>, <score 2>, <score 3>]}\n{"scores": [4, 10, 7]}',
        json.dumps({THREE[1]: "10", THREE[0]: "4", THREE[2]: "7"}),
        '{"scores": {"3": 7, "1": 4, "2": 10}}',
        '[{"candidate": 2, "score": 10}, {"candidate": 3, "score": 7}, {"candidate": 1, "score": 4}]',
        "Scores: 4, 10, 7.",
        "**Candidate 2:** 10/10\n**Candidate 1:** 4/10 - misses an edge\n**Candidate 3:** 7",
    ],
)
def test_scores_are_read(reply):
    assert read_scores(reply, THREE) == [4, 10, 7]


@pytest.mark.parametrize(
    "reply",
    [
        "The second is best.",
        '{"X", "X", "X"}',
        "Ranking: [3, 1, 2]",
        "[4, 10]",
        "[4, 10, 7, 2]",
        "[4, 11, 7]",
        "[4, -1, 7]",
        "[4, null, 7]",
        "[true, false, true]",
        "[4, 10, 7] or [10, 4, 7]",
        'For [1, 2, 3]: {"scores": [4, 10]}',
        '{"clarity": 4, "rigour": 10, "brevity": 7}',
        '{"0": 4, "1": 10, "2": 7}',
        "1: 4\n1: 10\n3: 7",
    ],
)
def test_doubtful_scores_are_refused(reply):
    with pytest.raises(Unclear):
        read_scores(reply, THREE)


def test_three_scores_do_not_fit_one_candidate():
    with pytest.raises(Unclear, match="one score for each"):
        read_scores('{"4", "3", "8"}', ["a -> b, b -> c, a -> c"])


@pytest.mark.skipif(not REAL_REPLIES.exists(), reason="The published replies are not part of the repository.")
def test_published_replies():
    read, refused, candidates = 0, [], []
    for row in map(json.loads, REAL_REPLIES.read_text(encoding="utf-8").splitlines()):
        # In every one of these, what was meant is the double-quoted strings after the last brace.
        meant = re.findall(r'"([^"]*)"', row["reply"].rpartition("{")[2])
        if row["call"] == "generate":
            candidates = read_candidates(row["reply"])
            assert candidates == meant
        elif len(meant) == len(candidates):
            assert read_scores(row["reply"], candidates) == [float(score) for score in meant]
        else:
            with pytest.raises(Unclear):
                read_scores(row["reply"], candidates)
            refused.append((len(candidates), len(meant)))
            continue
        read += 1
    assert (read, refused) == (154, [(1, 3)])
