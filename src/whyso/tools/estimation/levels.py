"""Tells whole numbers that are codes, such as those of states, from whole numbers that measure something."""

import numpy as np
from scipy.stats import chi2

from whyso.tables.column import Floats

_LEAST_LEVELS, _ROWS_FOR_A_LEVEL = 4, 3
_CHANCE = 1e-4
_LEAST_SHARE = 0.01
# Neighbouring kinks share two of their three means, which makes their average this much noisier.
_OVERLAP = 35 / 18


def jumps_about(codes: Floats, response: Floats) -> bool:
    """Whether the response's mean zigzags from each whole number to the next, as no curve would."""
    if (codes % 1).any():
        return False
    levels, place, counts = np.unique(codes, return_inverse=True, return_counts=True)
    if not _LEAST_LEVELS <= len(levels) <= len(codes) / _ROWS_FOR_A_LEVEL:
        return False
    means = np.bincount(place, response) / counts
    noise = ((response - means[place]) ** 2).sum() / (len(codes) - len(levels))
    before = (levels[2:] - levels[1:-1]) / (levels[2:] - levels[:-2])
    kinks = means[1:-1] - before * means[:-2] - (1 - before) * means[2:]
    sizes = 1 / counts[1:-1] + before**2 / counts[:-2] + (1 - before) ** 2 / counts[2:]
    # The median, since one threshold or a few wild rows make no column a code.
    found, freedom = float(np.median(kinks**2 / sizes) / chi2.median(1)), len(kinks) / _OVERLAP / 2
    is_real = found > noise * chi2.isf(_CHANCE, freedom) / freedom
    return bool(is_real and (found - noise) * len(levels) / len(codes) > _LEAST_SHARE * response.var())
