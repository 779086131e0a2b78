#!/usr/bin/env bash
# Runs the workflow under `--sdm conda`, from a Python that has nothing but Snakemake, so that every
# library must come from envs/: first from this checkout, then deployed from a URL as the workflow
# catalog does it. Needs conda or micromamba on PATH.
set -euo pipefail
source "$(dirname "$0")/../install/tools.sh"
cd "$scratch"

if ! command -v conda >/dev/null; then
    micromamba create --yes --quiet --prefix "$scratch/conda" --channel conda-forge conda
    PATH=$PATH:$scratch/conda/condabin
fi
export CONDA_ENVS_PATH=${CONDA_ENVS_PATH:-$scratch/envs}

uv venv --quiet --python "$python" bare
uv pip install --quiet --python bare --constraints "$root/envs/requirements.txt" snakemake
if bare/bin/python -c 'import sklearn' 2>/dev/null; then
    echo "scikit-learn is importable without conda, so this would prove nothing." >&2
    exit 1
fi
snakemake=("$scratch/bare/bin/snakemake" --sdm conda --cores 2)

echo "== from the checkout"
printf 'x,y,label\n' >table.csv
for row in $(seq 90); do echo "$((row * 7 % 11)),$((row * 5 % 13 + row % 3)),$((row % 3 / 2))"; done >>table.csv
cat >small.yaml <<END
datasets: [glass, {path: $scratch/table.csv, target: label}]
methods: [smote, ccs_svm, auto]
folds: 3
repeats: 1
END
"${snakemake[@]}" --snakefile "$root/Snakefile" --directory checkout --configfile small.yaml
test -s checkout/results/report.html

echo "== deployed from a URL"
uv pip install --quiet --python bare --no-deps "$root"
bare/bin/python -u -m http.server 0 --bind 127.0.0.1 --directory "$root" >server.log 2>&1 &
trap "kill $!; rm -rf '$scratch'" EXIT
until port=$(grep -oP 'port \K\d+' server.log); do kill -0 $!; sleep 0.1; done
mkdir -p deployed/workflow
cp -r "$root/config" deployed
cat >deployed/workflow/Snakefile <<END
configfile: "config/config.yaml"

module ccsvm:
    snakefile: "http://127.0.0.1:$port/workflow/Snakefile"
    config: config

use rule * from ccsvm
END
cd deployed
no_proxy=127.0.0.1,${no_proxy:-} "${snakemake[@]}" results/metrics.csv \
    --config 'datasets=[glass]' 'methods=[logistic]' folds=3 repeats=1
test -s results/metrics.csv
echo "Both runs under conda work."
