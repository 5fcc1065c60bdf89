"""Tables drawn from models whose effects are known. Each function gives a table, a request and the true effect."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

FRONT_DOOR = ["t -> m", "m -> y", "t <-> y"]
POPULATION = 2_000_000


def table(**columns):
    return pd.DataFrame({name: np.asarray(values, dtype=float) for name, values in columns.items()})


def coin(random, chance):
    return 1.0 * (random.random(len(chance)) < chance)


def mean_effect(effects, t, effect):
    return float(effects[t > 0].mean() if effect == "att" else effects.mean())


def randomized(random, n, binary=False):
    t = coin(random, np.full(n, 0.3))
    y = coin(random, 0.1 + 0.15 * t) if binary else 2 * t + random.exponential(1 + 2 * t)
    return table(t=t, y=y), {"randomized": True}, 0.15 if binary else 4.0


def costs(random, n):
    """A small arm, and a bill that is mostly 0 and sometimes large."""
    t = 1.0 * (np.arange(n) < 40 + n // 50)
    return table(t=t, y=coin(random, np.full(n, 0.15)) * random.lognormal(size=n) + 0.5 * t), {"randomized": True}, 0.5


def confounded(random, n, effect="ate", binary=False, curved=False):
    a, b, group = random.normal(size=n), random.normal(size=n), random.integers(0, 3, n)
    bend = a**2 - 1 + a * b if curved else a
    t = coin(random, expit(0.6 * bend.clip(-2, 2) - 0.4 * b + 0.5 * (group == 1) - 0.3))
    base, gain = 2 * bend + b + 1.5 * (group == 1), 1 + a + (group == 1)
    effects = expit(base / 2 + gain) - expit(base / 2) if binary else gain
    y = coin(random, expit(base / 2 + gain * t)) if binary else base + gain * t + random.normal(size=n) * (1 + t)
    request = {"adjust": ["a", "b", "group"], "effect": effect}
    return table(t=t, y=y, a=a, b=b, group=group), request, mean_effect(effects, t, effect)


def discrete(random, n, effect="ate"):
    a, b = coin(random, np.full(n, 0.4)), coin(random, np.full(n, 0.5))
    odd = 1.0 * (a != b)
    t, gain = coin(random, 0.2 + 0.55 * odd), 0.5 - 0.45 * odd
    y = coin(random, 0.1 + 0.4 * odd + gain * t)
    return table(t=t, y=y, a=a, b=b), {"adjust": ["a", "b"], "effect": effect}, mean_effect(gain, t, effect)


def dosed(random, n, effect="ate", binary=False, curved=False):
    a, b = random.normal(size=n), coin(random, np.full(n, 0.5))
    t = a + b + random.normal(size=n) * (0.7 + b)
    t = t.clip(0) if effect == "att" else t
    if binary:
        chance = expit(0.6 * t - a)
        y, slopes = coin(random, chance), 0.6 * chance * (1 - chance)
    else:
        slopes = 1 + b + (0.6 * t if curved else 0)
        y = (1 + b) * t + (0.3 * t**2 + a**2 if curved else 0) + 2 * a + random.normal(size=n)
    return table(t=t, y=y, a=a, b=b), {"adjust": ["a", "b"], "effect": effect}, mean_effect(slopes, t, effect)


def skewed_dose(random, n):
    a = random.normal(size=n)
    t = random.gamma(3, scale := np.exp(0.3 * a))
    slopes = (t - 3 * scale) * np.log((t + 2) / (3 * scale + 2)) / (3 * scale**2)
    return table(t=t, y=np.log(t + 2) + a + random.normal(size=n), a=a), {"adjust": ["a"]}, float(slopes.mean())


def encouraged(random, n, covariate=False, one_sided=False):
    """Compliers gain and the others lose, so the average effect has the other sign."""
    a = random.normal(size=n)
    z = coin(random, expit(0.8 * a * covariate))
    complies = coin(random, expit(0.7 * a - 0.3))
    always = (1 - complies) * coin(random, np.full(n, 0 if one_sided else 0.5))
    t = np.maximum(always, complies * z)
    gain = np.where(complies, 0.15 + 0.1 * (a > 0), -0.4)
    y = coin(random, 0.45 + 0.15 * always + 0.1 * (a > 0) + gain * t)
    request = {"instrument": "z", "adjust": ["a"] * covariate, "effect": "att" if one_sided else None}
    return table(z=z, t=t, y=y, a=a), request, float(gain[(t if one_sided else complies) == 1].mean())


def pushed(random, n, strength=0.5, curved=False):
    a, hidden = random.normal(size=n), random.normal(size=n)
    bend = a**2 if curved else a
    z = 0.5 * bend + random.normal(size=n)
    t = strength * z + a + hidden + random.normal(size=n)
    y = 1.5 * t + 2 * bend - 2 * hidden + random.normal(size=n)
    return table(z=z, t=t, y=y, a=a), {"instrument": "z", "adjust": ["a"]}, 1.5


def mediated(random, n, effect="ate", binary=False):
    """The hidden cause changes what the mediator does."""
    hidden = coin(random, np.full(n, 0.5))
    t = coin(random, 0.15 + 0.5 * hidden)
    if binary:
        m, gain = coin(random, 0.2 + 0.6 * t), 0.1 + 0.5 * hidden
        y, effects = coin(random, 0.1 + 0.2 * hidden + gain * m), 0.6 * gain
    else:
        m, effects = t + random.normal(size=n), 1 + 2 * hidden + 0.5
        y = (1 + 2 * hidden) * m + 0.5 * m**2 - 3 * hidden + random.normal(size=n)
    return table(t=t, m=m, y=y), {"graph": FRONT_DOOR, "effect": effect}, mean_effect(effects, t, effect)


def mediated_dose(random, n):
    hidden = random.normal(size=n)
    t = hidden + random.normal(size=n)
    m = 0.8 * t + random.normal(size=n)
    return table(t=t, m=m, y=1.5 * m - 2 * hidden + random.normal(size=n)), {"graph": FRONT_DOOR}, 1.2


DESIGNS = {
    "randomized, skewed outcome": randomized,
    "randomized, rare event": partial(randomized, binary=True),
    "randomized, costs in a small arm": costs,
    "adjustment": confounded,
    "adjustment, on the treated": partial(confounded, effect="att"),
    "adjustment, two-valued outcome": partial(confounded, binary=True),
    "adjustment, two-valued outcome, on the treated": partial(confounded, binary=True, effect="att"),
    "adjustment, curved confounding": partial(confounded, curved=True),
    "adjustment, discrete": discrete,
    "adjustment, discrete, on the treated": partial(discrete, effect="att"),
    "dose": dosed,
    "dose, on the treated": partial(dosed, effect="att"),
    "dose, two-valued outcome": partial(dosed, binary=True),
    "dose, curved": partial(dosed, curved=True),
    "dose, skewed": skewed_dose,
    "instrument, two-valued": encouraged,
    "instrument, two-valued, with a covariate": partial(encouraged, covariate=True),
    "instrument, one-sided, on the treated": partial(encouraged, covariate=True, one_sided=True),
    "instrument, numeric": pushed,
    "instrument, curved covariate": partial(pushed, curved=True),
    "instrument, weak": partial(pushed, strength=0.06),
    "front door": mediated,
    "front door, on the treated": partial(mediated, effect="att"),
    "front door, discrete": partial(mediated, binary=True),
    "front door, discrete, on the treated": partial(mediated, binary=True, effect="att"),
    "front door, dose": mediated_dose,
}


def truth(name, rows=POPULATION):
    return DESIGNS[name](np.random.default_rng(1), rows)[2]
