"""Scorers for scikit-learn's searches and cross-validation."""

from typing import Any

from sklearn.metrics import make_scorer
from sklearn.utils.metadata_routing import MetadataRequest

from ccsvm.data.options import COSTS
from ccsvm.metrics import gmean, savings

gmean_scorer = make_scorer(gmean)


class _SavingsScorer:
    """The savings of a model's decisions, with each row's costs given to `predict` too.

    scikit-learn's own scorers pass costs to the metric alone, so they would judge decisions that
    were made without them. A cost that is not routed here is the estimator's parameter.
    """

    def __call__(self, estimator: Any, X: Any, y: Any, **routed: Any) -> float:
        routed = {name: cost for name, cost in routed.items() if cost is not None}
        last = estimator[-1] if hasattr(estimator, "steps") else estimator
        own = {name: cost for name in COSTS if (cost := getattr(last, name, None)) is not None}
        features = estimator[:-1].transform(X) if len(getattr(estimator, "steps", ())) > 1 else X
        if any(isinstance(cost, str) for cost in own.values()):
            own = vars(last.model_.row_costs(last.model_.parse(features, costs=True)))
        if not {"cost_fn", "cost_fp"} <= (costs := own | routed).keys():
            raise ValueError("savings_scorer needs cost_fn and cost_fp, as parameters or routed.")
        predicted = last.predict(features, **(routed if hasattr(last, "model_") else {}))
        return savings(y, predicted, **costs, pos_label=getattr(last, "pos_label_", None))

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=repr(self))
        for name in COSTS:
            request.score.add_request(param=name, alias=True)
        return request

    def __repr__(self) -> str:
        return "savings_scorer"


savings_scorer = _SavingsScorer()
