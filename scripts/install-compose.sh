#!/bin/sh
# See that there is a Docker Compose of version 2 or later: Docker's plugin, or one in $1/compose.
set -eu
prefix=$(cd "$1" && pwd)/compose

docker compose version >/dev/null 2>&1 && exit 0
[ -x "$prefix/bin/docker-compose" ] && exit 0

if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Installing Docker Compose from conda-forge into $prefix."
    exec "$conda" create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge \
        'docker-compose>=2'
fi
echo "This needs 'docker compose', version 2 or later. Install it, or micromamba to fetch it." >&2
exit 1
