#!/usr/bin/env bash
# Installs ccsvm into empty environments outside the checkout, from a wheel and from a git URL,
# and uses it as a newcomer would. The git URL sees only what is committed.
# Arguments replace the options of the small experiment: `--dir .` runs the default study.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
cd "$scratch"
(($#)) || set -- --configfile tiny

"$python" - >"my claims.csv" <<'PYTHON'
import random

random.seed(0)
print("claim;amount;region;fraud")
for number in range(200):
    fraud = number % 5 == 0
    amount = f"{random.gauss(900 if fraud else 500, 150):.2f}".replace(".", ",")
    print(f"C{number};{amount};{random.choice('NSW')};{'yes' if fraud else 'no'}")
PYTHON

install() {
    echo "== from the $1"
    uv venv --quiet --python "$python" "$scratch/$1-env"
    uv pip install --quiet --python "$scratch/$1-env" "$2"
    ccsvm=$scratch/$1-env/bin/ccsvm
    mkdir "$scratch/$1-work"
    cd "$scratch/$1-work"
}

uv build --quiet --wheel --out-dir dist "$root"
install wheel "$(echo "$scratch"/dist/*.whl)"
"$ccsvm" run "$@"
test -s "$(find results -name report.html)"
"$ccsvm" run paper --dry-run --quiet all --config mirror=nowhere
"$ccsvm" run --config against=suite datasets=[pima,glass] --methods cs_svm
grep -q "CatBoost (stored)" results/against-suite/summary.txt

claims="$scratch/my claims.csv"
"$ccsvm" run "$claims" --target fraud --cost-fn 20 --cost-fp 1 --dir own --methods auto,ccs_svm
test -s own/results/report.html
"$ccsvm" fit "$claims" --target fraud --model fraud.ccsvm
"$ccsvm" predict fraud.ccsvm "$claims" --keep fraud >scores.csv
test "$(wc -l <scores.csv)" -eq 201
"$ccsvm" curve scores.csv --target fraud --score score

install git "git+file://$root"
diff -r --exclude __pycache__ "$scratch"/{wheel,git}-env/lib/python*/site-packages/ccsvm
echo "The wheel works, and a git URL installs the same files."
