from ccsvm.paper import contents as paper
from ccsvm.report import contents

OUTLINE = study.outline
CURVES = f"{RESULTS}/{contents.CURVES_FILE}"
MAIN_TABLES = [*contents.MAIN_TABLES, *OUTLINE.config["metrics"]]

# Finished experiments beside this one are evidence for the paper's claims; none is started here.
SIBLING_RESULTS = paper.sibling_results(
    study.name,
    {} if OUTLINE.has_own_files else OUTLINE.config["paper"],
    str(READING.base / "results"),
    () if study.stored else study.planned,
)


rule average_curves:
    """ROC, precision-recall, cost and Brier curves over folds, with bootstrap bands."""
    input:
        **SHOWN_FILES,
    output:
        CURVES,
    log:
        f"{LOGS}/average_curves.log",
    group:
        "report"
    threads: 2
    resources:
        mem_mb=lambda wildcards, attempt: aggregate_mem_mb(study, attempt),
    params:
        code=source_hash("report/curves.py"),
    run:
        run_job(
            "ccsvm.report.curves.write_curves",
            log,
            {},
            threads,
            folder=Path(input.manifest).parent,
            threads=threads,
        )


rule tables:
    """Metrics, statistics, verdicts on the claims, and the text that the run ends with."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        siblings=SIBLING_RESULTS,
    output:
        report(
            expand(f"{RESULTS}/tables/{{name}}.csv", name=MAIN_TABLES),
            caption="../report/table.rst",
            category="Tables",
        ),
        expand(f"{RESULTS}/tables/{{name}}.{{to}}", name=MAIN_TABLES, to=["md", "tex"]),
        report(
            directory(f"{RESULTS}/tables/analysis"),
            patterns=["{name}.csv"],
            caption="../report/table.rst",
            category="Tables",
            subcategory="Analysis",
        ),
        report(f"{RESULTS}/summary.txt", caption="../report/summary.rst", category="Findings"),
    log:
        f"{LOGS}/tables.log",
    group:
        "report"
    params:
        code=source_hash("benchmark/outputs.py"),
    run:
        run_job(
            "ccsvm.benchmark.outputs.write_tables_and_summary",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
            siblings=input.siblings,
        )
