"""Has DoWhy's refuters run the whole estimator again, on a shuffled treatment and on subsets."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from dowhy.causal_estimator import CausalEstimate, CausalEstimator
from dowhy.causal_identifier import IdentifiedEstimand
from dowhy.causal_refuters.data_subset_refuter import refute_data_subset
from dowhy.causal_refuters.placebo_treatment_refuter import PlaceboType, refute_placebo_treatment

from whyso.problem.answer import Step
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.fit import Fit

_RUNS = 20
_MOST_ROWS = 10_000
_LEAST_IN_AN_ARM = 500

# Its only warning is about a p-value that is not reported.
logging.getLogger("dowhy.causal_refuter").setLevel(logging.ERROR)


class _Rerun(CausalEstimator):  # type: ignore[misc]
    """Refuters copy their estimator. They share a function that it holds, and so the results that it collects."""

    def __init__(self, estimand: Any, run: Callable[[Any, Any], float]) -> None:
        super().__init__(estimand)
        self._run, self._effect_modifier_names, self._target_units = run, list[str](), "ate"
        self.estimating_instrument_names = estimand.instrumental_variables

    def fit(self, data: Any, **_: Any) -> "_Rerun":
        return self

    def estimate_effect(self, data: Any, **_: Any) -> Any:
        value = self._run(data, self._target_estimand)
        estimate = CausalEstimate(data, ["t"], ["y"], value, self._target_estimand, None, 0, 1)
        estimate.add_estimator(self)
        return estimate


def refutations(sample: Sample, fit: Fit, seed: int) -> Iterator[Step]:
    """DoWhy's own p-values are left out: its subset test compares an estimate with the middle of its own scatter."""
    results: list[float] = []

    def run(data: Any, estimand: Any) -> float:
        t, z = (data[name].to_numpy() for name in (*estimand.treatment_variable, *estimand.instrumental_variables))
        try:
            results.append(fit.again(data["row"].to_numpy(), t, z))
        except (ValueError, ArithmeticError):  # A small subset can lose a whole arm.
            results.append(np.nan)
        return results[-1]

    t = sample.treatment.values()
    z = fit.instrument.values() if fit.instrument else t
    rows = _some_rows(t, sample.treatment.two_valued, seed)
    data = pd.DataFrame({"row": rows, "t": t[rows], "z": z[rows]})
    # As an instrument, z is shuffled together with t. Other designs do not look at it.
    estimand = IdentifiedEstimand(None, "t", "y", instrumental_variables="z", identifier_method="iv")
    estimate = _Rerun(estimand, run).estimate_effect(data)
    margin = (fit.interval[1] - fit.interval[0]) / 2 * np.sqrt(len(t) / len(rows)) + 1e-9 * abs(fit.value)
    among = f" These runs use {len(rows):,} of the rows." if len(rows) < len(t) else ""

    results.clear()
    refute_placebo_treatment(data, estimand, estimate, ["t"], _RUNS, PlaceboType.PERMUTE, seed)
    yield _step("placebo", "with the treatment shuffled", results, 0.0, margin, among)
    results.clear()
    refute_data_subset(data, estimand, estimate, 0.8, _RUNS, np.random.RandomState(seed))
    yield _step("subset", "on a random 80% of the rows", results, estimate.value, margin, among)


def _some_rows(t: np.ndarray, two_valued: bool, seed: int) -> np.ndarray:
    order = np.random.default_rng(seed).permutation(len(t))
    spare = [order[t[order] == arm][:_LEAST_IN_AN_ARM] for arm in (0, 1) if two_valued]
    return np.unique(np.concatenate([order[:_MOST_ROWS], *spare]))


def _step(name: str, how: str, results: list[float], expected: float, margin: float, note: str) -> Step:
    found = np.array([result for result in results if np.isfinite(result)])
    if len(found) < _RUNS / 2 or not np.isfinite(expected):
        summary = f"The {name} test could not be run, since the rows are too few."
        return Step.model_validate(
            {"step": "refute", "summary": summary, "refutation": name, "value": None, "passed": None}
        )
    middle = float(np.median(found))
    # The runs' own scatter counts too, since an exact fit has no margin.
    passed = bool(abs(middle - expected) <= max(margin, found.std() if name == "placebo" else 0))
    summary = (
        f"The {name} test {'passed' if passed else 'failed'}: {how}, {len(found)} runs gave a median of {middle:.4g} "
        f"({found.min():.4g} to {found.max():.4g}), where {expected:.4g} is expected.{note}"
    )
    return Step.model_validate(
        {"step": "refute", "summary": summary, "refutation": name, "value": middle, "passed": passed}
    )
