"""Converting a model of format 1, which holds its estimators' attributes in skops's layout.

The layout is read as plain data. Class names only say which formula applies; nothing is imported.
"""

import io
import json
from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

import numpy as np

from ccsvm.data.schema import Schema
from ccsvm.errors import InputError
from ccsvm.model.format2 import encoding
from ccsvm.model.model import Model
from ccsvm.model.parts.basic import Ballot, Chain, Linear, Projection, Ranks, Stack
from ccsvm.model.parts.decision import Calibration, Decision, Rule
from ccsvm.model.parts.kernel import KernelExpansion

State = dict[str, Any]

_SINGLE_SVMS = {"WeightedSVC", "CostSensitiveSVC", "FuzzySVC", "ConfidenceCostSVC"}


def convert(about: dict[str, Any], fitted: bytes, check: Callable[[ZipFile], None]) -> Model:
    with ZipFile(io.BytesIO(fitted)) as archive:
        check(archive)
        parts = _plain(json.loads(archive.read("schema.json")), archive)
    encoder, classifier = parts["encoder"], parts["classifier"]
    names = ("numbers_", "categories_", "values_", "median_", "offset_", "scale_", "scaling")
    scorer = Chain([encoding(*(encoder[name] for name in names)), _scorer(classifier)])
    has_probabilities = classifier["class"] == "AutoCostSVC"
    sigmoid = Calibration(np.arange(2.0), np.arange(2.0)) if has_probabilities else None
    costs = {name: about[name] for name in ("cost_fn", "cost_fp") if about[name] is not None}
    columns = [cost for cost in costs.values() if isinstance(cost, str)]
    categories = dict(zip(encoder["categories_"], encoder["values_"], strict=True))
    return Model(
        schema=Schema.of_format_1(encoder["numbers_"], categories, about["format"], columns),
        decision=Decision(scorer, sigmoid, Rule(float(about["threshold"]))),
        costs=costs,
        by_row=bool(columns) and has_probabilities,
        **{name: about[name] for name in ("method", "positive", "negative")},
    )


def read_array(archive: ZipFile, name: str) -> np.ndarray:
    return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)


def _plain(node: dict[str, Any], archive: ZipFile) -> Any:
    content = node.get("content")
    match node["__loader__"], content:
        case "JsonNode", str():
            return json.loads(content)
        case "NdArrayNode", None:
            array = read_array(archive, node["file"])
            return array if array.ndim else array.item()
        case "ListNode" | "TupleNode", list():
            return [_plain(item, archive) for item in content]
        case "DictNode", dict():
            return {key: _plain(item, archive) for key, item in content.items()}
        case "ObjectNode", dict():
            return {**_plain(content, archive), "class": node["__class__"]}
    return None  # no formula below needs any other kind of value


def _scorer(state: State) -> Any:
    """The estimator's `decision_function` or, for AutoCostSVC, its log-odds of the label 1."""
    kind = state["class"]
    if kind in _SINGLE_SVMS:
        return Chain([_margins(state), Linear(np.ones(1))])
    if kind == "AutoCostSVC":
        return _ensemble(state)
    if kind == "BoostedCostSVC":
        steps = [_margins(state), *[Ballot(hard=True)] * (state["voting"] == "hard")]
    elif kind == "RAMOBoostClassifier":
        steps = [Stack(list(map(_scorer, state["estimators_"]))), Ballot(hard=False)]
    else:
        raise InputError(f"the model holds {kind!r}, which ccsvm does not load")
    return Chain([*steps, Linear(state["estimator_weights_"] / state["estimator_weights_"].sum())])


def _margins(svm: State) -> Any:
    vectors, coef, intercepts = svm["support_vectors_"], svm["dual_coef_"], svm["intercept_"]
    if svm["kernel"] == "linear":
        return Stack([Linear(w, float(b)) for w, b in zip(coef @ vectors, intercepts, strict=True)])
    return KernelExpansion(
        svm["kernel"], svm["gamma_"], vectors, coef, intercepts, svm["degree"], svm["coef0"]
    )


def _ensemble(state: State) -> Chain:
    each = zip(state["estimators_"], state["settings_"], state["feature_weights_"], strict=True)
    members = [
        Chain(
            [*[Ranks(state["quantiles_"])] * setting["ranked"], Projection(weights), _scorer(svm)]
        )
        for svm, setting, weights in each
    ]
    sign = 1 if state["pos_label_"] == 1 else -1
    weights = np.full(len(members), sign * state["slope_"] / len(members))
    return Chain([Stack(members), Linear(weights, sign * state["offset_"])])
