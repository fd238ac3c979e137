#!/bin/sh
# See that a Redis or Valkey of version 7 or later is on the PATH or in the environment $1.
set -eu
venv=$(cd "$1" && pwd)
PATH="$venv/bin:$PATH"

have_redis() {
    for server in redis-server valkey-server; do
        major=$("$server" --version 2>/dev/null | sed -n 's/.* v=\([0-9]*\)\..*/\1/p')
        [ "${major:-0}" -ge 7 ] && return 0
    done
    return 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else have sudo && sudo "$@"; fi
}

install_with() {
    case $1 in
    micromamba | mamba | conda)
        echo "Installing Redis from conda-forge into $venv/redis, with $1."
        "$1" create --quiet --yes --prefix "$venv/redis" --override-channels -c conda-forge \
            'redis-server>=7' &&
            ln -sf "$venv/redis/bin/redis-server" "$venv/redis/bin/redis-cli" "$venv/bin/"
        ;;
    apt-get)
        # Debian's redis-server package is a link to this program plus a system service, which
        # would start at once and at every boot. We make the link and leave out the service.
        echo "Installing Redis (the package redis-tools) with apt-get."
        as_root apt-get update -qq &&
            as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y redis-tools &&
            ln -sf "$(command -v redis-check-rdb)" "$venv/bin/redis-server"
        ;;
    brew)
        echo "Installing Redis with Homebrew."
        brew install redis
        ;;
    dnf)
        echo "Installing Valkey or Redis with dnf."
        as_root dnf install -y valkey || as_root dnf install -y redis
        ;;
    pacman)
        echo "Installing Valkey with pacman."
        as_root pacman -S --noconfirm valkey
        ;;
    zypper)
        echo "Installing Redis with zypper."
        as_root zypper --non-interactive install redis
        ;;
    esac
}

have_redis && exit 0
echo "Found no Redis of version 7 or later."

# conda-forge comes first because it needs no root and changes nothing outside the environment.
for manager in micromamba mamba conda brew apt-get dnf pacman zypper; do
    have "$manager" || continue
    install_with "$manager" && have_redis && exit 0
    echo "$manager did not give a Redis of version 7 or later." >&2
done

cat >&2 <<'MESSAGE'
Could not install Redis. Put redis-server or valkey-server, version 7 or later, on the PATH and
run make again. Installing takes root or sudo, or one of Homebrew, micromamba and conda.
Local runs need no Redis:
MESSAGE
echo "    $venv/bin/winnable run agnes --deals 10000" >&2
exit 1
