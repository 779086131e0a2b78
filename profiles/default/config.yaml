# Snakemake finds this profile by itself.

scheduler: greedy

# A method that fails costs only its own results, and a killed run resumes by itself.
keep-going: true
rerun-incomplete: true

# The workflow takes a lock of its own, which cannot go stale.
nolock: true

quiet: host
