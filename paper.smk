# `./run paper`: every experiment of the config's `paper`, each as a module, in one graph of jobs.
import atexit
import sys
from pathlib import Path

LIBRARY = Path(workflow.basedir) / "src"
if (LIBRARY / "ccsvm").is_dir():
    sys.path.insert(0, str(LIBRARY))

from ccsvm._workflow.console import errors_as_one_line
from ccsvm._workflow.experiments import plan_paper
from ccsvm._workflow.internals.reading import reading_of
from ccsvm._workflow.jobs import run_job

with errors_as_one_line():
    READING = reading_of(workflow)
    STUDIES, NOTES = plan_paper(config, READING)
if NOTES and not READING.is_job:
    atexit.register(print, *NOTES, sep="\n", file=sys.stderr)

PLANNED = [study for study in STUDIES if study.name in study.planned]
TARGETS = []
for study in STUDIES:
    experiment = f"{study.name.replace('-', '_')}_"

    module:
        name: experiment
        snakefile:
            "workflow/Snakefile"
        config:
            {"study": study}

    if study is STUDIES[0]:

        use rule * from experiment as experiment*

    else:

        use rule * from experiment exclude download, provenance, findings as experiment*

    if study.name in study.planned:
        TARGETS += getattr(rules, f"{experiment}study").input


rule paper:
    default_target: True
    input:
        TARGETS,


rule ship:
    """Replace the results that come with ccsvm. Run it in a checkout."""
    input:
        manifests=[f"{study.results}/manifest.json" for study in PLANNED],
        curves=[f"{s.results}/curves.parquet" for s in PLANNED if s.config["leaderboard"]],
    log:
        "results/logs/ship.log",
    localrule: True
    run:
        folders = [study.results for study in PLANNED]
        run_job(
            "ccsvm.report.shipped.ship", log, {}, 1, folders=folders, destination="resources/results"
        )
