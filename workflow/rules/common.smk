import sys
from pathlib import Path

# In a checkout, jobs run the library beside these rules, whatever else is installed.
LIBRARY = Path(workflow.snakefile).absolute().parents[2] / "src"
if (LIBRARY / "ccsvm").is_dir():
    sys.path.insert(0, str(LIBRARY))

from ccsvm._workflow.console import errors_as_one_line
from ccsvm._workflow.fingerprint import shipped_hash, source_hash
from ccsvm._workflow.internals.hooks import attach
from ccsvm._workflow.internals.keeping import keep_files
from ccsvm._workflow.internals.reading import reading_of
from ccsvm._workflow.jobs import run_job
from ccsvm._workflow.parsed import waiting_rows
from ccsvm._workflow.plan import Study, results_folder
from ccsvm._workflow.resources import aggregate_mem_mb, job_size
from ccsvm._workflow.sources import RAW, download_of, origin_of
from ccsvm._workflow.stored import kept_files, open_study
from ccsvm.importing import allow_modules_in
from ccsvm.benchmark.catalog import load_catalog
from ccsvm.benchmark.config import LEADERBOARDS
from ccsvm.paths import prefer_deployed_config

allow_modules_in(Path.cwd())
with errors_as_one_line():
    READING = reading_of(workflow)
    if READING.is_module:
        prefer_deployed_config(Path.cwd())
    # This merges `config` over config/config.yaml and applies the schema, also when we are a
    # module. paper.smk has done so already.
    is_planned = isinstance(config.get("study"), Study)
    study = config["study"] if is_planned else open_study(config, READING)
    attach(workflow, study, logger)
    keep_files(workflow, kept_files(study, READING))

RESULTS = study.results
LOGS = f"{RESULTS}/logs"
WORK = f"{RESULTS}/work"

PROVENANCE = ".snakemake/ccsvm.provenance"
TASK = f"{WORK}/tasks/{{dataset}}.npz"
BLOCK = "repeat{repeat}-fold-{block}"
SPLIT = f"{WORK}/splits/{{dataset}}/{BLOCK}.npz"
CONFIDENCE = f"{WORK}/confidences/{{dataset}}/{BLOCK}.npz"
FITS = f"{WORK}/fits/{{dataset}}/{{method}}/{BLOCK}.parquet"


wildcard_constraints:
    dataset=r"[\w-]+",
    method=r"[\w-]+",
    repeat=r"\d+",
    block=r"all|\d+",


def raw_files(wildcards):
    dataset = study.datasets[wildcards.dataset]
    if dataset.files:
        # Its checksum is in the settings. As an input, braces in its name would be wildcards.
        return []
    source, origin = dataset.source, origin_of(study.config, dataset.source)
    return [RAW.format(origin=origin, source=source.name, file=f.name) for f in source.files]


def download_job(wildcards):
    source = load_catalog()[wildcards.source]
    [file] = [file for file in source.files if file.name == wildcards.file]
    return download_of(study.config, wildcards.origin, source, file)


def load_job(wildcards, input):
    """The stage that reads this data set, and its arguments."""
    entry = study.datasets[wildcards.dataset]
    if entry.files:
        return "ccsvm._workflow.parsed.load_file", {"entry": entry, "waiting": waiting_rows(entry)}
    settings = study.load_settings(entry.id)
    return "ccsvm.benchmark.loading.load_catalogued", {"raw": input.raw, "settings": settings}


def fold_input(wildcards):
    """Noisy copies share the rows and the folds of their clean data set."""
    clean = {**wildcards, "dataset": study.datasets[wildcards.dataset].base}
    paths = {"task": TASK.format(**clean), "split": SPLIT.format(**clean)}
    if "method" in clean and study.reads_confidence(wildcards.dataset, wildcards.method):
        paths["confidence"] = CONFIDENCE.format(**wildcards)
    return paths


def fits_of(job):
    trainer = study.trainer(job["dataset"], job["method"], job["repeat"])
    return trainer.results + FITS.removeprefix(RESULTS).format(**job)


def aggregate_input(wildcards):
    return {
        "tasks": [TASK.format(dataset=name) for name in study.clean_datasets],
        "trained": [fits_of(job) for job in study.training_jobs()],
        "first_confidences": [
            CONFIDENCE.format(dataset=name, repeat=0, block=study.fold_blocks(name)[0])
            for name in study.datasets
            if any(study.reads_confidence(name, method) for method in study.methods)
        ],
    }


def size(wildcards):
    return job_size(study, wildcards.dataset, wildcards.block, wildcards.get("method"))


def job_threads(wildcards):
    return size(wildcards).threads


def job_priority(wildcards):
    """Long fits go first, or the last one would run alone. What fits wait for has priority 1."""
    return 1 - 1 / (1 + size(wildcards).seconds)


def job_mem_mb(wildcards, attempt):
    return size(wildcards).mem_mb(attempt)


def job_minutes(wildcards, attempt):
    return size(wildcards).minutes(attempt)
