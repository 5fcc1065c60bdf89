"""The causal graph and the number line, measured as the browser drew them."""

import random
from itertools import combinations

import pytest
from browsing import expect, open_answer, open_solved, region, scrolls_sideways

from whyso.problem.parse import parse
from whyso.problem.problem import Problem

pytestmark = pytest.mark.browser

GEOMETRY = """() => {
  const box = (element) => {
    const { x, y, width, height } = element.getBBox();
    return [x, y, x + width, y + height];
  };
  const dashed = (element) => getComputedStyle(element).strokeDasharray !== "none";
  const nodes = [...document.querySelectorAll(".node")].map((node) => ({
    name: node.querySelector("title").textContent,
    box: box(node.querySelector("rect")),
    labels: [...node.querySelectorAll("text")].map(box),
    dashed: dashed(node.querySelector("rect")),
  }));
  const links = [...document.querySelectorAll(".shaft")].map((shaft) => ({
    points: Array.from({ length: 41 }, (_, step) => shaft.getPointAtLength((shaft.getTotalLength() * step) / 40))
      .map(({ x, y }) => [x, y]),
    dashed: dashed(shaft),
  }));
  return { nodes, links };
}"""


def within(point, box, margin):
    return box[0] - margin <= point[0] <= box[2] + margin and box[1] - margin <= point[1] <= box[3] + margin


def random_graph(seed):
    chance = random.Random(seed)
    pairs = list(combinations([f"v{'x' * chance.randrange(12)}{number}" for number in range(12)], 2))
    edges = [f"{a} -> {b}" for a, b in chance.sample(pairs, 18)] + [f"{a} <-> {b}" for a, b in chance.sample(pairs, 3)]
    return {"graph": edges, "query": f"causes({edges[0]})"}


LONG = "hours of sleep in the week before the examination, as reported by a parent or guardian"
GRAPHS = [
    {"graph": ["a <- c -> b", "a->b", "b<->a", "a ↔ b", "d ← b", "lone"], "query": "causes(a -> b)"},
    {
        "graph": [f'"{LONG}" -> re-sit->größe', "“a -> b” → re-sit", f"{'W' * 40} -> größe", "睡眠時間 −> größe"],
        "unobserved": [LONG],
        "variables": {"apart": ["x", "y"]},
        "query": "causes(re-sit -> größe)",
    },
    *map(random_graph, range(2)),
]


@pytest.mark.parametrize("problem", GRAPHS)
def test_the_drawing_is_the_graph_that_the_engine_read(page, url, problem):
    open_solved(page, url, problem)
    drawn, graph = page.evaluate(GEOMETRY), parse(Problem.of(problem)).graph
    nodes = drawn["nodes"]

    def at(point):
        [node] = [node for node in nodes if within(point, node["box"], 10)]
        return node

    effects = {}
    for link in drawn["links"]:
        cause, effect = at(link["points"][0]), at(link["points"][-1])
        effects.setdefault(cause["name"], set()).add(effect["name"])
        assert cause["box"][3] < effect["box"][1]
        assert link["dashed"] == cause["dashed"]
        assert not any(within(point, node["box"], -1) for point in link["points"] for node in nodes)
    unnamed = {node["name"] for node in nodes} - set(graph.nodes)
    assert len(nodes) == len(graph.nodes) + len(unnamed)
    assert all(effects.get(name, set()) == set(graph.children[name]) for name in graph.nodes)
    confounded = {frozenset((name, other)) for name in graph.nodes for other in graph.siblings[name]}
    assert {frozenset(effects[name]) for name in unnamed} == confounded
    assert {node["name"] for node in nodes if node["dashed"]} == {*unnamed, *problem.get("unobserved", [])}
    for one, other in combinations([node["box"] for node in nodes], 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    for node in nodes:
        assert all(within(label[:2], node["box"], 0) and within(label[2:], node["box"], 0) for label in node["labels"])
    page.set_viewport_size({"width": 360, "height": 640})
    assert not scrolls_sideways(page)


def test_a_very_large_graph_is_drawn_around_its_query(page, url):
    open_solved(page, url, {"graph": [f"v{n} -> v{n + 1}" for n in range(1_500)], "query": "causes(v700 -> v701)"})
    expect(region(page, "Causal graph")).to_contain_text("1,501 variables and 1,500 edges")
    assert {node["name"] for node in page.evaluate(GEOMETRY)["nodes"]} == {f"v{n}" for n in range(695, 707)}
    page.get_by_text("Every edge, in words").click()
    page.get_by_text("1,476 more lines").click()
    expect(page.get_by_text("v1499 affects v1500.")).to_be_visible()


def read_off(page, selector):
    """The numbers that a reader would take from the axis for these marks."""
    centres = "marks => marks.map((mark) => mark.getBoundingClientRect()).map(({ x, width }) => x + width / 2)"
    low, *_, high = (float(text.replace("−", "-")) for text in page.locator(".axis text").all_text_contents())
    left, *_, right = page.locator(".axis g line").evaluate_all(centres)
    values = [low + (high - low) * (x - left) / (right - left) for x in page.locator(selector).evaluate_all(centres)]
    return pytest.approx(values, abs=(high - low) / 100)


@pytest.mark.parametrize(
    ("fields", "texts", "points", "ends", "endless"),
    [
        ({"value": 0, "bounds": [0, 0]}, ["Value 0"], [0], [], 0),
        ({"value": 2e-7, "bounds": [2e-7, 2e-7]}, ["Value 2e-7"], [2e-7], [], 0),
        ({"bounds": [-0.29, 0.71], "sharp": True}, ["Bounds, tight −0.29 to 0.71"], [], [-0.29, 0.71], 0),
        ({"bounds": [0.50001, 0.50002], "sharp": True}, ["Bounds, tight 0.50001 to 0.50002"], [], [0.5, 0.5], 0),
        ({"bounds": [2.5, None]}, ["Bounds, not proved tight at least 2.5"], [], [2.5], 1),
        ({"bounds": [None, None]}, ["Bounds, not proved tight any number"], [], [], 2),
        (
            {"value": 0.35, "bounds": [0.35, 0.35], "strict_bounds": [None, 0.75], "assumptions": ["A."]},
            ["Value, as assumed 0.35", "With nothing assumed at most 0.75"],
            [0.35],
            [0.75],
            1,
        ),
        ({"value": 120, "interval": [80, 170]}, ["Estimate and 95% interval 120 (80 to 170)"], [120], [80, 170], 0),
    ],
)
def test_marks_stand_at_their_numbers(page, url, fields, texts, points, ends, endless):
    open_answer(page, url, status="solved", **fields)
    assert page.locator(".range p").all_text_contents() == texts
    assert points == read_off(page, ".point")
    assert ends == read_off(page, ".end")
    assert page.locator(".endless").count() == endless


def test_a_comparison_with_a_number_is_marked(page, url):
    queries = {
        "ATE(a -> b) > 0": [0],
        "P(b=1 | a=1) >= 45%": [0.45],
        "P(b[a=1]=1) - P(b) != −1/4": [-0.25],
        "P(b) > P(a)": [],
        "P(b) > 1 - 0.2": [],
        "P(b=1)": [],
    }
    for query, thresholds in queries.items():
        open_solved(page, url, {"graph": ["a -> b"], "facts": ["P(b | a) = 0.6"], "query": query})
        assert thresholds == read_off(page, "line.threshold"), query
