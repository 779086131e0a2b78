#!/usr/bin/env bash
# Runs an experiment under `--sdm conda`, from a Python that has nothing but Snakemake, so that
# every library must come from envs/. Needs conda on PATH. Arguments replace the tiny experiment.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[[ $# -gt 0 ]] || set -- --configfile "$root/config/tiny.yaml"

python3 -m venv "$scratch/bare"
"$scratch/bare/bin/pip" install --quiet --constraint "$root/envs/requirements.txt" snakemake
if "$scratch/bare/bin/python" -c 'import sklearn' 2>/dev/null; then
    echo "scikit-learn is importable without conda, so this would prove nothing." >&2
    exit 1
fi

export CONDA_ENVS_PATH=${CONDA_ENVS_PATH:-$scratch/envs}
"$scratch/bare/bin/snakemake" --snakefile "$root/Snakefile" --directory "$scratch/run" \
    --sdm conda --conda-prefix "$CONDA_ENVS_PATH" --cores 2 "$@"
find "$scratch/run/results" -name report.html -size +0 | grep .
