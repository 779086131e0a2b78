rule confidence:
    """Weigh each training row by its distance from its class's centre in kernel space."""
    input:
        unpack(fold_input),
    output:
        confidence=CONFIDENCE,
    log:
        f"{LOGS}/confidence/{{dataset}}/{BLOCK}.log",
    priority: 1
    group:
        "folds"
    threads: job_threads
    resources:
        cpus_per_task=job_threads,
        mem_mb=job_mem_mb,
        runtime=job_minutes,
    params:
        settings=lambda w: study.confidence_settings(w.dataset, w.repeat),
    run:
        run_job(
            "ccsvm.benchmark.confidence.compute_confidence",
            log,
            wildcards,
            threads,
            **input,
            **output,
            **params,
        )
