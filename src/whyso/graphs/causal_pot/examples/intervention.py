"""Clay soil affects whether a bed is mulched and whether its seedlings survive, and mulch affects survival. Nothing
else is involved. 45% of beds are clay. 82% of clay beds are mulched, and 16% of the others. On clay, 43% of seedlings
survive with mulch and 31% without. On other soil, 88% survive with mulch and 81% without. Will mulching a bed raise the
chance of survival?
"""

from itertools import product

import networkx as nx
import pandas as pd
from dowhy import CausalModel

graph = nx.DiGraph([("clay", "mulch"), ("clay", "survive"), ("mulch", "survive")])
p_clay = 0.45
p_mulch = {1: 0.82, 0: 0.16}  # Given clay.
p_survive = {(1, 1): 0.43, (1, 0): 0.31, (0, 1): 0.88, (0, 0): 0.81}  # Given clay and mulch.


def chance(state, p_one):
    return p_one if state else 1 - p_one


table = pd.DataFrame(
    [
        (c, m, s, chance(c, p_clay) * chance(m, p_mulch[c]) * chance(s, p_survive[c, m]))
        for c, m, s in product([0, 1], repeat=3)
    ],
    columns=["clay", "mulch", "survive", "share"],
)


def p(**states):
    return table["share"][(table[list(states)] == pd.Series(states)).all(axis=1)].sum()


# DoWhy treats a node that is not a column of the data as unobserved.
model = CausalModel(data=table[["clay", "mulch", "survive"]], treatment="mulch", outcome="survive", graph=graph)
estimand = model.identify_effect()
assert estimand.estimands["backdoor"], "No observed set blocks the back-door paths."
adjusted = estimand.get_backdoor_variables()


def survival_if(mulch):
    strata = [dict(zip(adjusted, states, strict=True)) for states in product([0, 1], repeat=len(adjusted))]
    return sum((p(**z) if z else 1) * p(survive=1, mulch=mulch, **z) / p(mulch=mulch, **z) for z in strata)


effect = round(survival_if(1) - survival_if(0), 10)

print("Adjusted for:", adjusted)
print("The value is P(survive | do(mulch)) - P(survive | do(no mulch)).")
print("Value:", effect)
print("Verdict:", "yes" if effect > 0 else "no")
