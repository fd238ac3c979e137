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
files=$folder/appendonlydir

# The damage may be more than a torn end, and all that follows it is cut.
keep_a_copy() {
    copy=$(mktemp -d "$folder/torn.XXXXXX") || return
    if cp "$files/$last" "$copy"; then
        echo "The append-only file is damaged. It is kept as it was in $copy."
    else
        rm -r "$copy"
        return 1
    fi
}

mend() {
    # The server is its own checker when called by this name, which not every package installs.
    check=$scratch/redis-check-aof
    ln -s "$(realpath "$(command -v "$1")")" "$check" || return
    # It is shown the last file alone: Valkey 9.1's takes a sound base file for a damaged one.
    ln -s "$(realpath "$files/$last")" "$scratch/$last" || return
    echo "file $last seq 1 type i" > "$scratch/manifest" || return
    "$check" "$scratch/manifest" > /dev/null && return
    keep_a_copy && echo y | "$check" --fix "$scratch/manifest"
}

last=$(awk '/ type i/ { name = $2 } END { print name }' "$files/appendonly.aof.manifest" 2> /dev/null)
if [ -f "$files/$last" ] && scratch=$(mktemp -d); then
    mend "$1"
    rm -r "$scratch"
fi

exec "$@" --aof-load-truncated no
