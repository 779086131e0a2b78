rule html_report:
    """One offline page: findings, tables, figures, protocol, credits and versions."""
    input:
        **SHOWN_FILES,
        curves=CURVES,
        siblings=SIBLING_RESULTS,
        figures=[rules.draw_overview.output, DECISION_FIGURES],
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


REPORT_TARGETS = [*rules.tables.output, *rules.figures.input, *rules.html_report.output]
