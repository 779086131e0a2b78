"""An experiment's settings: merged over the defaults and checked against the schema."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from ccsvm.errors import InputError
from ccsvm.learners.methods import Method, load_methods, with_current_paths
from ccsvm.paths import project_root, read_project_yaml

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
    config = merge(read_project_yaml("config/config.yaml"), overrides)
    if isinstance(name := config["datasets"], str):
        if not (project_root() / f"config/{name}.yaml").is_file():
            raise InputError(f"config.datasets is a list, or a shipped experiment, not {name!r}")
        config["datasets"] = resolve_config(read_project_yaml(f"config/{name}.yaml"))["datasets"]
    schema = read_project_yaml("workflow/schemas/config.schema.yaml")
    problems = [_describe(error) for error in _Validator(schema).iter_errors(config)]
    if problems:
        raise InputError("; ".join(dict.fromkeys(problems)))
    return with_current_paths(config)


def chosen_methods(config: Mapping[str, Any]) -> dict[str, Method]:
    known = load_methods(config["definitions"])
    for name in config["methods"]:
        if name not in known:
            raise InputError(f"config.methods: {unknown('method', name, known)}")
    if config["reference"] not in (None, *config["methods"]):
        problem = unknown("method", config["reference"], config["methods"])
        raise InputError(f"config.reference must be among the methods: {problem}")
    return {name: known[name] for name in config["methods"]}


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
