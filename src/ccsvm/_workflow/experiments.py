"""The paper's experiments as one plan, in which a fit that several of them need is made once."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from ccsvm._workflow.fingerprint import NotInstalledError
from ccsvm._workflow.internals.reading import Reading
from ccsvm._workflow.plan import Study
from ccsvm._workflow.sources import RAW, download_of, origin_of
from ccsvm._workflow.stored import open_study
from ccsvm.benchmark.config import experiment_file, merge, resolve_config
from ccsvm.errors import InputError
from ccsvm.paths import project_root, read_project_yaml

_REQUESTS_AT_ONCE = 8


def plan_paper(overrides: Mapping[str, Any], reading: Reading) -> tuple[list[Study], list[str]]:
    """Every experiment of the config's `paper`, and a sentence on each one that cannot run.

    `overrides` apply to all of them. A cluster's job may not ask the network, and need not: by the
    time that it matters, all that could be fetched is on disk.
    """
    parts = resolve_config(overrides)["paper"]
    names = dict.fromkeys([parts["main"], *parts.values()])
    studies, uninstalled = [], []
    for name in names:
        try:
            studies.append(open_study(_config(name, overrides), reading))
        except NotInstalledError as error:
            uninstalled.append(f"Left out {name}, which needs ccsvm's extra `suite`: {error}.")
    lacking = _lacking_sources(studies, may_ask=not reading.is_job)
    planned = tuple(study.name for study in studies if not lacking[study.name])
    notes = [
        f"Left out {name}, whose data cannot be reached: {', '.join(sources)}."
        for name, sources in lacking.items()
        if sources
    ]
    if notes:
        notes.append("Run it again with a network, or with --config mirror=FOLDER_OR_URL.")
    linked: list[Study] = []
    for study in studies:
        linked.append(replace(study, lenders=tuple(linked), planned=planned))
    return linked, notes + uninstalled


def _config(name: str, overrides: Mapping[str, Any]) -> dict[str, Any]:
    file = experiment_file(name)
    if not (project_root() / file).is_file():
        raise InputError(f"config.paper names the experiment {name}, but there is no {file}")
    return {**merge(read_project_yaml(file), overrides), "name": name}


def _lacking_sources(studies: list[Study], may_ask: bool) -> dict[str, list[str]]:
    missing = {
        (study.name, source.name, file.name): download_of(study.config, "fetched", source, file)
        for study in studies
        for source in (entry.source for entry in study.datasets.values() if entry.source)
        for file in source.files
        if origin_of(study.config, source) == "fetched"
        and not Path(RAW.format(origin="fetched", source=source.name, file=file.name)).exists()
    }
    downloads = {key[1:]: download for key, download in missing.items() if may_ask}
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        answers = pool.map(lambda download: download.is_reachable(), downloads.values())
        reachable = {key for key, answer in zip(downloads, answers, strict=True) if answer}
    return {
        study.name: sorted({k[1] for k in missing if k[0] == study.name and k[1:] not in reachable})
        for study in studies
    }
