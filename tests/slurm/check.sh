#!/usr/bin/env bash
# Runs a small experiment through profiles/slurm on a real one-node Slurm, cancels a job midway,
# and compares the metrics with a local run's. Needs root, snakemake on PATH, and from Debian:
# slurmctld slurmd slurm-client slurmdbd munge mariadb-server iproute2
# Arguments go to both runs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..

# slurmdbd listens on every interface, so everything runs where there is only loopback.
if [[ ${1:-} != --in-namespace ]]; then
    exec unshare --net --mount "$0" --in-namespace "$@"
fi

scratch=$(mktemp -d)
source "$here/cluster.sh" "$scratch"
finish() {
    [[ -z ${workflow:-} ]] || kill -INT "$workflow" 2>/dev/null || true
    stop_cluster
    umount /etc/slurm || true
    rm -rf "$scratch"
}
trap finish EXIT
start_cluster

tiny=(snakemake --snakefile "$root/Snakefile" --configfile "$root/config/tiny.yaml" "${@:2}")
timeout --kill-after=10 900 "${tiny[@]}" --directory "$scratch/on-slurm" \
    --profile "$root/profiles/slurm" --slurm-init-seconds-before-status-checks 2 &
workflow=$!

wait_until sh -c "ls $scratch/on-slurm/results/tiny/work/splits/*/*.npz"
cancelled=$(squeue --noheader --states=RUNNING --format=%i | head -n 1)
scancel "$cancelled"
wait "$workflow"
workflow=

sacct --allocations --format=JobID,State,AllocCPUS,ReqMem,Timelimit,Elapsed
sacct --allocations --noheader --jobs "$cancelled" --format=State | grep -q CANCELLED

"${tiny[@]}" --directory "$scratch/local" --cores 2 results/tiny/metrics.csv
cmp "$scratch"/{on-slurm,local}/results/tiny/metrics.csv
echo "The Slurm run recovered from a cancelled job, and its metrics equal the local run's."
