"""The only DoWhy estimators that whyso uses, each in a way that is tested against known truth.

The script that reproduces an estimate quotes these functions, so they use nothing else of whyso's.
In each, t is the treatment, y the outcome, and X a matrix of covariates whose first column is all ones.
"""

from typing import Any

import numpy as np
import pandas as pd
from dowhy.causal_estimators.instrumental_variable_estimator import InstrumentalVariableEstimator
from dowhy.causal_estimators.linear_regression_estimator import LinearRegressionEstimator
from dowhy.causal_estimators.propensity_score_weighting_estimator import PropensityScoreWeightingEstimator
from dowhy.causal_identifier import IdentifiedEstimand
from sklearn.linear_model import LogisticRegression


def estimand(covariates: list[str]) -> Any:
    return IdentifiedEstimand(None, "t", "y", backdoor_variables={"backdoor": covariates}, identifier_method="backdoor")


def residual(y: np.ndarray, X: np.ndarray) -> np.ndarray:
    return np.asarray(y - X @ np.linalg.lstsq(X.T @ X, X.T @ y, rcond=1e-11)[0])


def regression(t: np.ndarray, y: np.ndarray, X: np.ndarray) -> float:
    frame = pd.DataFrame({"t": residual(t, X) / t.std(), "y": residual(y, X)})
    return float(LinearRegressionEstimator(estimand([])).fit(frame).estimate_effect(frame).value / t.std())


def propensity(t: np.ndarray, X: np.ndarray) -> np.ndarray:
    chance = LogisticRegression(C=10, solver="newton-cholesky").fit(X, t).predict_proba(X)[:, 1]
    return np.asarray(chance.clip(t.mean() / 100, 1 - (1 - t.mean()) / 100))


def weighting(t: np.ndarray, y: np.ndarray, X: np.ndarray, chance: np.ndarray, units: str) -> float:
    # Each arm's regression first moves its outcomes to the average covariates. That makes the result doubly robust.
    average, moved = np.average(X, axis=0, weights=t if units == "att" else None), y.copy()
    for arm in t == 0, t == 1:
        own = X[arm]
        slopes = np.linalg.lstsq(own.T @ own, own.T @ y[arm], rcond=1e-11)[0]
        moved[arm] += average @ slopes - own @ slopes
    frame = pd.DataFrame({"t": t, "y": moved, "propensity_score": chance})
    estimator = PropensityScoreWeightingEstimator(estimand(["propensity_score"]), min_ps_score=0, max_ps_score=1)
    return float(estimator.fit(frame).estimate_effect(frame, target_units=units).value)


def two_stages(z: np.ndarray, t: np.ndarray, y: np.ndarray, X: np.ndarray) -> float:
    # DoWhy ignores covariates here, and takes an instrument with two values to be 0 and 1.
    z = residual(z, X)
    z = 1.0 * (z > 0) if len(np.unique(z)) == 2 else z
    frame = pd.DataFrame({"z": z, "t": residual(t, X), "y": residual(y, X)})
    wanted = IdentifiedEstimand(None, "t", "y", estimands={"iv": {"assumptions": {}}}, instrumental_variables="z")
    return float(InstrumentalVariableEstimator(wanted).fit(frame).estimate_effect(frame).value)


def mediator_model(t: np.ndarray, X: np.ndarray, at: float) -> np.ndarray:
    away = (t[:, None] - at) / t.std()
    return np.hstack([X, away * X, away**2, away**3])


def through_mediators(t: np.ndarray, y: np.ndarray, X: np.ndarray, at: float) -> np.ndarray:
    model = mediator_model(t, X, at)
    return np.asarray(X @ np.linalg.lstsq(model.T @ model, model.T @ y, rcond=1e-11)[0][: X.shape[1]])


def front_door(t: np.ndarray, y: np.ndarray, X: np.ndarray, at: float) -> float:
    # X holds the mediators. DoWhy's own front door multiplies two slopes, which is wrong where they interact with t.
    return regression(t, through_mediators(t, y, X, at), X[:, :1])
