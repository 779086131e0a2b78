#!/usr/bin/env bash
# Runs a small experiment through profiles/slurm on a real one-node Slurm. One job is cancelled, and
# Slurm forgets it and the others between two status checks. Needs snakemake on PATH.
set -euo pipefail
MIN_JOB_AGE=3
source "$(dirname "$0")/cluster.sh"

mkdir on-slurm local
tee {on-slurm,local}/witness.py >/dev/null <<'END'
import os, pathlib, time
from sklearn.naive_bayes import GaussianNB

class Model(GaussianNB):
    def fit(self, X, y):
        with open("processes", "a") as file:
            print(os.environ.get("SLURM_JOB_ID"), os.getpid(), file=file)
        while pathlib.Path("hold").exists():
            time.sleep(0.1)
        return super().fit(X, y)
END
cat >small.yaml <<'END'
datasets: [glass, pima]
methods: [cs_svm, ccs_svm, first, second]
definitions: {first: {estimator: witness.Model}, second: {estimator: witness.Model}}
folds: 3
repeats: 1
END
small=(snakemake --snakefile "$root/Snakefile" --configfile "$PWD/small.yaml")

touch on-slurm/hold
"${small[@]}" --directory on-slurm --profile "$root/profiles/slurm" \
    --slurm-init-seconds-before-status-checks 1 &
workflow=$!

wait_until sh -c 'test "$(wc -l <on-slurm/processes)" -eq 2'
kill -STOP "$workflow"
read -r cancelled _ <on-slurm/processes
scancel "$cancelled"
rm on-slurm/hold
wait_until sh -c 'test -z "$(squeue --noheader --states=all)"'
kill -CONT "$workflow"
wait_until sh -c "! kill -0 $workflow"
wait "$workflow"
workflow=

sacct --allocations --format=JobID,State,AllocCPUS,ReqMem,Timelimit,Elapsed
sacct --allocations --noheader --jobs "$cancelled" --format=State | grep -q CANCELLED
test -s on-slurm/results/report.html
# Three submissions trained, each in one process.
test "$(sort -u on-slurm/processes | wc -l)" -eq 3

"${small[@]}" --directory local --cores 2 --quiet all -- results/metrics.csv
cmp {on-slurm,local}/results/metrics.csv
echo "The Slurm run recovered from cancelled and purged jobs, and its metrics equal the local run's."
