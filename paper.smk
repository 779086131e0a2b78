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

with errors_as_one_line():
    READING = reading_of(workflow)
    STUDIES, NOTES = plan_paper(config, READING)
if NOTES and not READING.is_job:
    atexit.register(print, *NOTES, sep="\n", file=sys.stderr)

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

        use rule * from experiment exclude findings, ship as experiment*
    
        use rule findings from experiment
    
        use rule ship from experiment

    else:

        use rule * from experiment exclude download, provenance, findings, ship as experiment*

    if study.name in study.planned:
        TARGETS += getattr(rules, f"{experiment}study").input


rule paper:
    default_target: True
    input:
        TARGETS,
