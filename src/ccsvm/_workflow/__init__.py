"""All that bends to Snakemake: the plan of jobs, workers, source hashes and the console."""
