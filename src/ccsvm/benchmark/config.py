"""An experiment's settings: merged over the defaults and checked against the schema."""

import json
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from ccsvm.errors import InputError
from ccsvm.learners.methods import Method, load_methods, with_current_paths
from ccsvm.paths import project_root, read_project_yaml, shipped_results

LEADERBOARDS = ("suite", "costs")
# What decides the results on a catalogued data set, apart from the method.
PROTOCOL_KEYS = (
    *("seed", "folds", "repeats", "protocol", "noise"),
    *("max_training_rows", "max_test_rows"),
)

# JSON Schema's own types admit 5.0 as an integer, and NaN passes every bound on a number.
_STRICT_TYPES = Draft202012Validator.TYPE_CHECKER.redefine_many(
    {
        "integer": lambda _, value: type(value) is int,
        "number": lambda _, value: type(value) in (int, float) and abs(value) < float("inf"),
    }
)
_Validator = validators.extend(Draft202012Validator, type_checker=_STRICT_TYPES)


def resolve_config(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """config/config.yaml with `overrides` merged in, or an InputError that names the bad key."""
    stored = _stored_config(overrides.get("against"))
    config = merge(merge(read_project_yaml("config/config.yaml"), stored), overrides)
    if isinstance(name := config["datasets"], str):
        if not (project_root() / experiment_file(name)).is_file():
            raise InputError(f"config.datasets is a list, or a shipped experiment, not {name!r}")
        config["datasets"] = resolve_config(read_project_yaml(experiment_file(name)))["datasets"]
    schema = read_project_yaml("workflow/schemas/config.schema.yaml")
    problems = [_describe(error) for error in _Validator(schema).iter_errors(config)]
    if problems:
        raise InputError("; ".join(dict.fromkeys(problems)))
    return with_current_paths(_comparable(config, stored, overrides) if stored else config)


def experiment_name(overrides: Mapping[str, Any]) -> str:
    against = overrides.get("against")
    return overrides.get("name", f"against-{against}" if against else "default")


def experiment_file(name: str) -> str:
    return f"config/{'config' if name == 'default' else name}.yaml"


def _stored_config(against: object) -> dict[str, Any]:
    """The settings of the stored results that an experiment is to stand beside."""
    if against not in LEADERBOARDS:
        return {}
    stored = _shipped_manifest(str(against))["config"]
    kept = {key: stored[key] for key in (*PROTOCOL_KEYS, "datasets", "leaderboard", "report_time")}
    return kept | {"name": experiment_name({"against": against})}


def _comparable(
    config: dict[str, Any], stored: dict[str, Any], overrides: Mapping[str, Any]
) -> dict[str, Any]:
    """The config with each data set as the stored results had it, if nothing else differs."""
    whose = f"the stored results of {config['against']}"
    if "methods" not in overrides:
        raise InputError(f"config.against needs `methods`: those to place beside {whose}")
    for key in PROTOCOL_KEYS:
        if config[key] != stored[key]:
            raise InputError(f"config.{key} must stay {stored[key]}, as in {whose}; leave it out")
    known = {d if isinstance(d, str) else d["name"]: d for d in stored["datasets"]}
    datasets = [known.get(d, d) if isinstance(d, str) else d for d in config["datasets"]]
    for entry in datasets:
        if entry not in stored["datasets"]:
            raise InputError(f"config.datasets: for {whose}, {unknown('entry', entry, known)}")
    return config | {"datasets": datasets}


def chosen_methods(config: Mapping[str, Any]) -> dict[str, Method]:
    known = load_methods(config["definitions"])
    for name in config["methods"]:
        if name not in known:
            raise InputError(f"config.methods: {unknown('method', name, known)}")
    if config["reference"] not in (None, *config["methods"]):
        problem = unknown("method", config["reference"], config["methods"])
        raise InputError(f"config.reference must be among the methods: {problem}")
    return {name: known[name] for name in config["methods"]}


def stored_methods(config: Mapping[str, Any], trained: Mapping[str, Method]) -> dict[str, Any]:
    """The methods whose stored results join the trained ones, and the versions that made them."""
    if not config["against"]:
        return {}
    manifest = _shipped_manifest(config["against"])
    for name, spec in manifest["methods"].items():
        if name in trained and vars(trained[name]) != spec:
            raise InputError(
                f"config.methods: {config['against']} has another method called {name}; "
                "give yours a new name under `definitions`"
            )
    methods = {name: spec for name, spec in manifest["methods"].items() if name not in trained}
    return {"methods": methods, **{key: manifest[key] for key in ("versions", "metrics_sha256")}}


def _shipped_manifest(experiment: str) -> dict[str, Any]:
    return json.loads((shipped_results(experiment) / "manifest.json").read_bytes())


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """A message for a name that does not exist, with the nearest one that does."""
    known = list(known)
    nearest = get_close_matches(str(name), known, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(known)}"
    return f"unknown {kind} {name!r} ({hint})"


def merge(defaults: Any, overrides: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(overrides, Mapping)):
        return overrides
    return {**defaults, **{key: merge(defaults.get(key), new) for key, new in overrides.items()}}


def _describe(error: ValidationError) -> str:
    where = error.json_path.replace("$", "config", 1)
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        extra = [unknown("key", key, known) for key in error.instance if key not in known]
        return f"{where}: {', '.join(extra)}"
    if error.validator == "not":
        return f"{where}: {error.instance!r} is not allowed"
    return f"{where}: {error.message}"
