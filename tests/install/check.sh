#!/usr/bin/env bash
# Installs ccsvm into empty environments outside the checkout, from a wheel and from a git URL,
# and uses each as a newcomer would. The git URL sees only what is committed.
# Arguments replace the options of the small experiment: `--dir .` runs the default study.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH VIRTUAL_ENV
python=${PYTHON:-python3}
(($#)) || set -- --configfile tiny

if ! command -v uv >/dev/null; then
    "$python" -m venv tools
    tools/bin/python -m pip install --quiet --disable-pip-version-check uv
    PATH=$PATH:$scratch/tools/bin
fi

"$python" - >"my claims.csv" <<'PYTHON'
import random

random.seed(0)
print("claim;amount;region;fraud")
for number in range(200):
    fraud = number % 5 == 0
    amount = f"{random.gauss(900 if fraud else 500, 150):.2f}".replace(".", ",")
    print(f"C{number};{amount};{random.choice('NSW')};{'yes' if fraud else 'no'}")
PYTHON

check() (
    name=$1 package=$2
    shift 2
    echo "== from the $name"
    uv venv --quiet --python "$python" "$name-env"
    uv pip install --quiet --python "$name-env" "$package"
    ccsvm=$scratch/$name-env/bin/ccsvm
    claims="$scratch/my claims.csv"
    mkdir "$name-work"
    cd "$name-work"

    "$ccsvm" run "$@"
    test -s "$(find results -name report.html)"

    "$ccsvm" run "$claims" --target fraud --cost-fn 20 --cost-fp 1 --dir own \
        --methods ccs_svm,auto_svm
    test -s own/results/report.html

    "$ccsvm" fit "$claims" --target fraud --model fraud.ccsvm
    "$ccsvm" predict fraud.ccsvm "$claims" --keep fraud >scores.csv
    test "$(wc -l <scores.csv)" -eq 201
    "$ccsvm" curve scores.csv --target fraud --score score
)

uv build --quiet --wheel --out-dir dist "$root"
check wheel "$(echo "$scratch"/dist/*.whl)" "$@"
check git "git+file://$root" "$@"
echo "Both installs work."
