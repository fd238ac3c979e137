#!/bin/sh
# Starts Redis or Valkey, first cutting a torn append-only file back to its last whole transaction.
#
#   sh start-redis.sh FOLDER redis-server [ARGUMENT...]      where FOLDER is Redis's `dir`
#
# Redis's own repair cuts back only to the last whole command. That leaves the first half of a
# transaction in the file: it is skipped at that start, but run at the next, as part of whichever
# transaction was logged after it. So that repair is turned off, and if this one fails, Redis
# refuses the file and says why.
set -u

folder=$1
shift
manifest=$folder/appendonlydir/appendonly.aof.manifest

# The damage may be more than a torn end, and all that follows it is cut.
keep_a_copy() {
    copy=$(mktemp -d "$folder/torn.XXXXXX") || return
    if cp "$folder"/appendonlydir/*.incr.aof "$copy"; then
        echo "The append-only file is damaged. It is kept as it was in $copy."
    else
        rm -r "$copy"
        return 1
    fi
}

if [ -f "$manifest" ] && scratch=$(mktemp -d); then
    # The server is its own checker when called by this name, which not every package installs.
    check=$scratch/redis-check-aof
    if ln -s "$(realpath "$(command -v "$1")")" "$check" && ! "$check" "$manifest" >/dev/null; then
        keep_a_copy && echo y | "$check" --fix "$manifest"
    fi
    rm -r "$scratch"
fi

exec "$@" --aof-load-truncated no
