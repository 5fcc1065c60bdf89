"""A depot sends 35% of its parcels by air and the rest by road. The probability that a parcel goes by air and arrives
late is 14%. Of the parcels that go by road, 26% arrive late. Is lateness less likely when we see a parcel go by air?
"""

import pandas as pd

p_air = 0.35
p_air_and_late = 0.14  # Joint: a share of all parcels.
p_late_given_road = 0.26  # Conditional: a share of the parcels that go by road.

table = pd.DataFrame(
    [
        (1, 1, p_air_and_late),
        (1, 0, p_air - p_air_and_late),
        (0, 1, (1 - p_air) * p_late_given_road),
        (0, 0, (1 - p_air) * (1 - p_late_given_road)),
    ],
    columns=["air", "late", "share"],
)


def p(**states):
    return table["share"][(table[list(states)] == pd.Series(states)).all(axis=1)].sum()


by_air = p(late=1, air=1) / p(air=1)
by_road = p(late=1, air=0) / p(air=0)
difference = round(by_air - by_road, 10)

print(f"P(late | air) = {by_air:.6g}")
print(f"P(late | road) = {by_road:.6g}")
print("The value is P(late | air) - P(late | road).")
print("Value:", difference)
# The question asks "less likely", so a negative difference means yes.
print("Verdict:", "yes" if difference < 0 else "no")
