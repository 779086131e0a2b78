"""Methods as config entries, and the scikit-learn estimators that they describe."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

import yaml

from ccsvm.errors import InputError
from ccsvm.importing import import_object
from ccsvm.paths import read_project_yaml

_CLASSIFIER = "model"
MAX_ROWS = {"square": 200_000, "linear": 5_000_000}
_RANGES = {
    "uniform": lambda stats, low, high: stats.uniform(low, high - low),
    "loguniform": lambda stats, low, high: stats.loguniform(low, high),
    "integers": lambda stats, low, high: stats.randint(low, high + 1),
}
# The starts of import paths that stored configs may have copied from an earlier release's.
_MOVED = {
    "ccsvm.experiment.sampling.": "ccsvm.",
    "ccsvm.experiment.scores.": "ccsvm.scoring.",
    "ccsvm.estimators.sampling.": "ccsvm.",
    "ccsvm.paper.own_cut.": "ccsvm.metrics.",
    "ccsvm.paper.rivals.": "ccsvm.benchmark.rivals.",
}


@dataclass(frozen=True)
class Method:
    """One entry of config/methods.yaml."""

    name: str
    label: str
    estimator: str
    params: dict[str, Any] = field(default_factory=dict)
    steps: list[dict[str, Any]] = field(default_factory=list)
    grid: dict[str, list[Any] | dict[str, list[float]]] = field(default_factory=dict)
    trials: int | None = None
    grid_folds: int = 3
    objective: str | None = None
    scaling: str | None = None
    shared_svm: bool = False
    confidence: bool = False
    seed: int = 0
    effort: float = 1
    growth: str = "square"
    monotone: bool = False

    @property
    def reads_confidence(self) -> bool:
        """Whether the shared confidences describe the rows and the kernel that it is fitted on."""
        own_kernel = not self.shared_svm or {"gamma", "kernel", "decay"} & self.params.keys()
        return self.confidence and not (own_kernel or self.steps or self.grid or self.scaling)

    @property
    def named_steps(self) -> dict[str, dict[str, Any]]:
        return {step.get("name", f"step{n}"): step for n, step in enumerate(self.steps)}

    def shapes_rows(self, parameter: str) -> bool:
        """Whether this key of the grid can change the rows that the classifier is given."""
        return parameter == _CLASSIFIER or parameter.partition("__")[0] in self.named_steps

    def candidates(self, seed: int) -> list[dict[str, Any]]:
        """The whole grid, or else `params` as they stand and then random draws from it."""
        from scipy import stats
        from sklearn.model_selection import ParameterGrid, ParameterSampler

        ranges = {name: _RANGES[kind](stats, *ends) for name, kind, ends in self._ranges()}
        if self.trials:
            return [{}, *ParameterSampler(self.grid | ranges, self.trials - 1, random_state=seed)]
        if ranges:
            raise InputError(f"a range, as for {next(iter(ranges))}, needs a number of `trials`")
        return list(ParameterGrid(self.grid))

    def _ranges(self) -> Iterator[tuple[str, str, list[float]]]:
        for name, values in self.grid.items():
            for kind, ends in values.items() if isinstance(values, dict) else ():
                if not (0 if kind == "loguniform" else -inf) < ends[0] < ends[1]:
                    raise InputError(f"{ends} is no {kind} range for {name}")
                yield name, kind, ends

    def check_rows(self, rows: int, title: str) -> None:
        if rows > MAX_ROWS[self.growth]:
            raise InputError(
                f"{title} has {rows:,} rows, but {self.name} trains on at most "
                f"{MAX_ROWS[self.growth]:,}; use auto, logistic or boosting, or a sample"
            )

    def with_svm(self, svm: Mapping[str, Any]) -> "Method":
        """This method under a protocol's C and gamma; its own parameters win."""
        return replace(self, params={**svm, **self.params}) if self.shared_svm else self

    def import_paths(self) -> Iterator[str]:
        yield from filter(None, [self.estimator, self.objective])
        yield from _import_paths([self.params, self.steps, list(self.grid.values())])


def with_current_paths(config: dict[str, Any]) -> dict[str, Any]:
    """A copy of plain values, without YAML's aliases, in which moved import paths are renewed."""
    text = json.dumps(config, default=str)
    for old, new in _MOVED.items():
        text = text.replace(f'"{old}', f'"{new}')
    return json.loads(text)


def load_methods(definitions: Mapping[str, Mapping[str, Any]] | None = None) -> dict[str, Method]:
    """The shipped methods, extended or amended by a config's `definitions`."""
    entries = with_current_paths(read_project_yaml("config/methods.yaml"))
    for name, definition in (definitions or {}).items():
        entries[name] = {**entries.get(name, {}), **definition}
        if "estimator" not in entries[name]:
            raise InputError(f"definitions.{name} needs an 'estimator', such as sklearn.svm.SVC")
    return {name: Method(name, **{"label": name, **entry}) for name, entry in entries.items()}


def config_words(spec: Mapping[str, Any], config: Mapping[str, Any]) -> list[str]:
    """The options of `ccsvm fit` that repeat what a config changes for this method."""

    def changes(settings: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if value != usual.get(key)}

    name, defaults = spec["name"], read_project_yaml("config/config.yaml")
    definition = changes(spec, vars(load_methods().get(name, Method(name, name, ""))))
    settings = {
        "definitions": definition and {name: definition},
        "file_protocol": changes(config["file_protocol"], defaults["file_protocol"]),
        "seed": config["seed"],
    }
    words = []
    for key in filter(settings.get, settings):
        flow = yaml.safe_dump(settings[key], default_flow_style=True, width=inf)
        words += ["--config", f"{key}={flow.splitlines()[0]}"]
    return words


def build_steps(method: Method, seed: int, values: Mapping[str, Any]) -> list[Any]:
    """The unfitted, seeded steps and then the classifier, at these values of the grid.

    A value belongs to the classifier, unless it starts with the name of a step.
    """
    built = {name: build_value(step, seed) for name, step in method.named_steps.items()}
    built[_CLASSIFIER] = build_value({"estimator": method.estimator, "params": method.params}, seed)
    for path, value in values.items():
        step, _, parameter = path.partition("__")
        if step not in built:
            step, parameter = _CLASSIFIER, path
        if parameter:
            built[step].set_params(**{parameter: build_value(value, seed)})
        else:
            built[step] = build_value(value, seed)
    return [step for step in built.values() if step not in (None, "passthrough")]


def is_own(classifier: object) -> bool:
    """Whether it is one of our classifiers, whose scores can be had as plain data."""
    return type(classifier).__module__.startswith("ccsvm.") and hasattr(classifier, "scorer")


def is_saveable(method: Method) -> bool:
    """Whether its fitted state is plain data. No promise covers that of other libraries."""
    if not method.estimator.startswith("ccsvm."):
        return False
    *steps, estimator = build_steps(method, 0, {})
    is_plain = is_own(estimator) or hasattr(estimator, "fit_scorer")
    only_samples = all(hasattr(step, "fit_resample") for step in steps)
    return is_plain and only_samples and getattr(estimator, "estimator", None) is None


def build_value(value: Any, seed: int) -> Any:
    """A config value with each `{estimator, params}` built and each `{object}` imported."""
    if isinstance(value, list):
        return [build_value(item, seed) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("object"), str):
        return _import(value["object"])
    if not isinstance(value.get("estimator"), str):
        return {key: build_value(item, seed) for key, item in value.items()}
    params = {key: build_value(item, seed) for key, item in value.get("params", {}).items()}
    built = _import(value["estimator"])(**params)
    if hasattr(built, "random_state") and params.get("random_state") is None:
        built.random_state = seed
    return built


def _import(path: str) -> Any:
    try:
        return import_object(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {path}: {error}") from error


def _import_paths(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key in ("estimator", "object"):
            if isinstance(value.get(key), str):
                yield value[key]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _import_paths(item)
