#!/bin/sh
# Make a virtual environment in the folder $1, from $PYTHON or the first Python 3.11+ on the PATH.
set -eu
venv=$1

new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

if [ -x "$venv/bin/pip" ] && new_enough "$venv/bin/python"; then
    exit 0
fi

for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
    new_enough "$python" || continue
    echo "Making the environment in $venv with $("$python" --version)."
    "$python" -m venv "$venv" && exit 0
    echo "$python could not make it. On Debian and Ubuntu, install python3-venv first." >&2
    exit 1
done

echo "winnable needs Python 3.11 or later, and found none${PYTHON:+ at $PYTHON}." >&2
echo "Install one, or name yours: make run PYTHON=/path/to/python3" >&2
exit 1
