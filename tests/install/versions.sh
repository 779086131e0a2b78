#!/usr/bin/env bash
# Runs the tests on the `lowest` versions that pyproject.toml allows, or on the `newest`.
# Set PYTHON to choose the interpreter. Further arguments go to pytest.
set -euo pipefail
case ${1:-} in
    lowest) resolution=lowest-direct ;;
    newest) resolution=highest ;;
    *) echo "usage: $0 lowest|newest [pytest arguments]" >&2 && exit 2 ;;
esac
shift
source "$(dirname "$0")/tools.sh"
cd "$root"

uv venv --quiet --python "$python" "$scratch/env"
uv pip compile --quiet --python "$scratch/env" --resolution "$resolution" pyproject.toml >"$scratch/pins"
uv pip install --quiet --python "$scratch/env" --constraints "$scratch/pins" --editable ".[dev]"
export NUMBA_CACHE_DIR=$scratch/numba
"$scratch/env/bin/pytest" --quiet -p no:cacheprovider "$@"
