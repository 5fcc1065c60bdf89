"""Asks for the effect of t on y, and looks into the answer."""

import whyso


def estimate(frame, **fields):
    return whyso.estimate(frame, "t", "y", **fields)


def step(answer, name):
    return next(found for found in answer.trace if found.step == name)
