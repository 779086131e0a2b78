RESULT_FILES = {
    "predictions": f"{RESULTS}/predictions.parquet",
    "cases": f"{RESULTS}/cases.parquet",
    "metrics": f"{RESULTS}/metrics.csv",
    "fits": f"{RESULTS}/fits.parquet",
    "datasets": f"{RESULTS}/datasets.parquet",
    "confidences": f"{RESULTS}/confidences.parquet",
    "manifest": f"{RESULTS}/manifest.json",
}
# Stored results of an earlier format have fewer files.
SHOWN_FILES = {
    name: file
    for name, file in RESULT_FILES.items()
    if not study.stored or (READING.base / file).exists()
}
# Snakemake recounts a waiting group's inputs after every job, which takes minutes in a large study.
HAS_FEW_FITS = sum(1 for _ in study.training_jobs()) <= 500


rule aggregate:
    """Collect every fold of every method, and compute the metrics."""
    input:
        unpack(aggregate_input),
    output:
        **RESULT_FILES,
    log:
        f"{LOGS}/aggregate.log",
    group:
        "report" if HAS_FEW_FITS else None
    resources:
        mem_mb=lambda wildcards, attempt: aggregate_mem_mb(study, attempt),
    params:
        settings=lambda wildcards: study.aggregate_settings(),
    run:
        run_job(
            "ccsvm.benchmark.aggregation.aggregate_results",
            log,
            {},
            1,
            **input,
            outputs=dict(output.items()),
            **params,
        )
