rule provenance:
    """If .snakemake/ was deleted, old results have unknown settings; this makes them rerun."""
    output:
        touch(PROVENANCE),
    localrule: True


rule load:
    """Read a data set into a table of numbers with two classes."""
    input:
        raw=raw_files,
        provenance=PROVENANCE,
    output:
        task=TASK,
    log:
        f"{LOGS}/load/{{dataset}}.log",
    localrule: True
    params:
        settings=lambda w: study.load_settings(w.dataset),
    run:
        raw = input.raw or [study.datasets[wildcards.dataset].path]
        run_job(
            "ccsvm.evaluation.loading.load_task",
            log,
            wildcards,
            1,
            raw=raw,
            **output,
            **params,
        )


rule split:
    """Draw the folds, add any noise, and impute, encode and scale by their training rows."""
    input:
        task=lambda w: TASK.format(dataset=study.datasets[w.dataset].base),
    output:
        split=SPLIT,
    log:
        f"{LOGS}/split/{{dataset}}/{BLOCK}.log",
    group:
        "folds"
    resources:
        mem_mb=job_mem_mb,
        runtime=job_minutes,
    params:
        settings=lambda w: study.split_settings(w.dataset, w.repeat, w.block),
    run:
        run_job(
            "ccsvm.evaluation.splitting.split_task",
            log,
            wildcards,
            1,
            **input,
            **output,
            **params,
        )
