FINDINGS = "results/findings"


rule findings:
    """Every table and figure of docs/findings.md, from the results that come with ccsvm."""
    output:
        expand(f"{FINDINGS}/{{name}}.{{to}}", name=paper.FINDINGS_TABLES, to=["csv", "md", "tex"]),
        expand(
            f"{FINDINGS}/{{name}}.{{to}}", name=paper.FINDINGS_FIGURES, to=contents.FIGURE_FORMATS
        ),
    log:
        f"{LOGS}/findings.log",
    localrule: True
    params:
        code=lambda wildcards: source_hash("benchmark/findings.py"),
        results=lambda wildcards: shipped_hash(),
    run:
        run_job(
            "ccsvm.benchmark.findings.write_findings", log, {}, 1, folder=Path(output[0]).parent
        )
