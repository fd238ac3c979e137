#!/bin/sh
# Make a virtual environment in the folder $1, from $PYTHON or the first on the PATH that will do.
set -eu
venv=$1

# Numba has no wheel for a later Python, and building it needs a compiler.
will_do() {
    "$1" -c '
import platform, sys
newest = (3, 13) if (sys.platform, platform.machine()) == ("darwin", "x86_64") else (3, 15)
sys.exit(not (3, 11) <= sys.version_info[:2] <= newest)' 2>/dev/null
}

if [ -x "$venv/bin/pip" ] && will_do "$venv/bin/python"; then
    exit 0
fi

for python in ${PYTHON:-python3 python3.15 python3.14 python3.13 python3.12 python3.11 python}; do
    will_do "$python" || continue
    echo "Making the environment in $venv with $("$python" --version)."
    "$python" -m venv "$venv" && exit 0
    echo "$python could not make it. On Debian and Ubuntu, install python3-venv first." >&2
    exit 1
done

echo "winnable needs Python 3.11 to 3.15, or to 3.13 on an Intel Mac." >&2
echo "It found none${PYTHON:+ at $PYTHON}." >&2
echo "Install one, or name yours: make run PYTHON=/path/to/python3" >&2
exit 1
