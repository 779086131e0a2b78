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


if study.planned:

    rule ship:
        """Replace the results that come with ccsvm by those of `./run paper`."""
        input:
            manifests=[f"{results_folder(name)}/manifest.json" for name in study.planned],
            curves=[
                f"{results_folder(name)}/{contents.CURVES_FILE}"
                for name in study.planned
                if name in LEADERBOARDS
            ],
        log:
            f"{LOGS}/ship.log",
        localrule: True
        run:
            run_job(
                "ccsvm.report.shipped.ship",
                log,
                {},
                1,
                folders=[Path(manifest).parent for manifest in input.manifests],
                destination="resources/results",
            )
