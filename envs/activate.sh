# Sourced with a file of pins: makes .venv hold them and this checkout, and puts it on PATH.
# Set PYTHON to choose the interpreter.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
pins="$root/envs/$1"
venv="$root/.venv"
stamp="$venv/$1.installed"
# A virtual environment does not survive a move, so its place is part of what is wanted.
wanted=$(cat "$pins" "$root/pyproject.toml" <(echo "$root") | cksum)

if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
    if [[ ! -f $venv/place || $(<"$venv/place") != "$root" ]]; then
        python=${PYTHON:-python3}
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
            echo "ccsvm needs Python 3.11 or later; set PYTHON to one." >&2
            exit 1
        }
        "$python" -m venv --clear "$venv"
        echo "$root" >"$venv/place"
    fi
    echo "Installing the pinned packages into .venv; this happens once." >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps --no-compile \
        --requirement "$pins" --editable "$root"
    echo "$wanted" >"$stamp"
fi
# Compiling only what gets imported, when it does, halves the set-up.
unset PYTHONDONTWRITEBYTECODE
export PATH="$venv/bin:$PATH"
