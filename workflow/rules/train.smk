rule train:
    """Encode, fit, calibrate and decide in each fold of a block, as `ccsvm fit` does."""
    input:
        unpack(fold_input),
    output:
        fits=FITS,
    log:
        f"{LOGS}/train/{{dataset}}/{{method}}/{BLOCK}.log",
    priority: job_priority
    group:
        "folds"
    threads: job_threads
    resources:
        cpus_per_task=job_threads,
        mem_mb=job_mem_mb,
        runtime=job_minutes,
    params:
        settings=lambda w: study.train_settings(w.dataset, w.method, w.repeat),
    run:
        run_job(
            "ccsvm.benchmark.training.train_method",
            log,
            wildcards,
            threads,
            **input,
            **output,
            **params,
        )
