rule html_report:
    """One offline page: findings, tables, figures, protocol, credits and versions."""
    input:
        **rules.aggregate.output,
        curves=CURVES,
        siblings=SIBLING_RESULTS,
        figures=rules.draw_overview.output,
    output:
        report(f"{RESULTS}/report.html", caption="../report/report.rst", category="Findings"),
    log:
        f"{LOGS}/html_report.log",
    params:
        code=source_hash("reporting/report.py", "reporting/templates"),
    run:
        run_job(
            "ccsvm.reporting.report.write_report",
            log,
            {},
            1,
            folder=Path(input.manifest).parent,
            siblings=contents.folders_of(input.siblings),
        )


REPORT_TARGETS = [*rules.tables.output, *rules.figures.input, *rules.html_report.output]
