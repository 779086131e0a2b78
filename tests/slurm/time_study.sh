#!/usr/bin/env bash
# Times the default study on two local cores, and then on the same cores through Slurm.
# Needs snakemake on PATH. Arguments go to both runs.
set -euo pipefail
source "$(dirname "$0")/cluster.sh"

study=(snakemake --snakefile "$root/Snakefile" "$@")
TIMEFORMAT="Local: %0R s"
time "${study[@]}" --directory local --cores 2 >/dev/null 2>&1
TIMEFORMAT="Slurm: %0R s"
time "${study[@]}" --directory on-slurm --profile "$root/profiles/slurm" >/dev/null 2>&1
cmp {on-slurm,local}/results/metrics.csv
sacct --allocations --format=JobID,State,AllocCPUS,ReqMem,Timelimit,Start,Elapsed
