# Snakemake finds this profile by itself.

scheduler: greedy
# Each choice of a job weighs every ready one, and Snakemake starts at most 100 a second anyway.
scheduler-subsample: 100

# A method that fails costs only its own results, and a killed run resumes by itself.
keep-going: true
rerun-incomplete: true

# The workflow takes a lock of its own, which cannot go stale.
nolock: true

quiet: host
