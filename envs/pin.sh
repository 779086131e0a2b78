#!/usr/bin/env bash
# Rewrites the pip pins from pyproject.toml, at the versions that ccsvm.yaml fixes. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."
conda_pins=$(mktemp)
trap 'rm -f "$conda_pins"' EXIT
sed -n -E 's/-base =/ =/; s/^ +- ([a-z-]+) ?=+([^ ]+).*/\1==\2/p' envs/ccsvm.yaml >"$conda_pins"

# XGBoost loads NCCL, the largest package of all, only to train on several GPUs.
compile() {
    uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
        --no-emit-package nvidia-nccl-cu12 --no-emit-package nvidia-nccl-cu13 \
        --custom-compile-command envs/pin.sh "$@"
}
compile --constraints "$conda_pins" --output-file envs/requirements.txt "$@"
compile --constraints envs/requirements.txt --extra dev --output-file envs/requirements-dev.txt "$@"
compile --constraints envs/requirements.txt --extra suite --output-file envs/requirements-suite.txt "$@"
