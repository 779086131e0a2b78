rule download:
    """Copy a bundled file or fetch a published one, and verify it."""
    output:
        raw=RAW,
    log:
        f"{LOGS}/download/{{origin}}-{{source}}-{{file}}.log",
    priority: 1
    localrule: True
    run:
        download = download_job(wildcards)
        run_job(
            "ccsvm.benchmark.download.download_file",
            log,
            wildcards,
            1,
            download=download,
            **output,
        )
