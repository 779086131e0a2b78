# Sourced by the checks that install ccsvm afresh. Gives them `root`, `scratch`, `python` and uv.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python=${PYTHON:-python3}
unset PYTHONPATH VIRTUAL_ENV PYTHONDONTWRITEBYTECODE

if ! command -v uv >/dev/null; then
    "$python" -m pip install --quiet --disable-pip-version-check --target "$scratch/tools" uv
    PATH=$PATH:$scratch/tools/bin
fi
