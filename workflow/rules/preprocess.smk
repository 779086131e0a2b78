rule provenance:
    """If .snakemake/ was deleted, old results have unknown settings; this makes them rerun."""
    output:
        touch(PROVENANCE),
    localrule: True


rule load:
    """Read a data set into typed columns with two classes."""
    input:
        raw=raw_files,
        provenance=PROVENANCE,
    output:
        task=TASK,
    log:
        f"{LOGS}/load/{{dataset}}.log",
    priority: 1
    localrule: True
    params:
        settings=lambda w: study.load_settings(w.dataset),
    run:
        stage, arguments = load_job(wildcards, input)
        run_job(stage, log, wildcards, 1, **arguments, **output)


rule split:
    """Draw the folds, as the numbers of their training and test rows."""
    input:
        task=TASK,
    output:
        split=SPLIT,
    log:
        f"{LOGS}/split/{{dataset}}/{BLOCK}.log",
    priority: 1
    group:
        "folds"
    resources:
        mem_mb=job_mem_mb,
        runtime=job_minutes,
    params:
        settings=lambda w: study.split_settings(w.dataset, w.repeat, w.block),
    run:
        run_job(
            "ccsvm.benchmark.splitting.split_task",
            log,
            wildcards,
            1,
            **input,
            **output,
            **params,
        )
