rule html_report:
    """One offline page: findings, tables, figures, protocol, credits and versions."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        siblings=SIBLING_RESULTS,
        figures=[OVERVIEW if OUTLINE.compares_sets else [], DECISION_FIGURES],
    output:
        report(f"{RESULTS}/report.html", caption="../report/report.rst", category="Findings"),
    log:
        f"{LOGS}/html_report.log",
    group:
        "report"
    params:
        code=source_hash("benchmark/outputs.py", "report/templates"),
    run:
        run_job(
            "ccsvm.benchmark.outputs.write_report",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
            siblings=input.siblings,
        )


# A run on one file draws only what its report shows; the target `figures` draws the rest.
REPORT_TARGETS = [
    *rules.tables.output,
    *(rules.figures.input if OUTLINE.compares_sets else DECISION_FIGURES),
    *rules.html_report.output,
]
