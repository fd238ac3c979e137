#!/bin/sh
# Makes a snapshot the ledger of a Redis or Valkey that is stopped.
#
#   sh restore-redis.sh FOLDER < backup.rdb      where FOLDER is Redis's `dir`
#
# A Redis with an append-only file ignores dump.rdb, so the snapshot becomes the base of a new file.
set -eu

refuse() {
    echo "$1 Nothing was changed." >&2
    exit 1
}

[ $# -eq 1 ] && [ -d "$1" ] && [ ! -t 0 ] || refuse "Use: sh restore-redis.sh FOLDER < backup.rdb."
server=$(command -v redis-server || command -v valkey-server) || refuse "Found no Redis on the PATH."
server=$(realpath "$server")
cd "$1"

scratch=$(mktemp -d restoring.XXXXXX)
trap 'rm -r "$scratch"' EXIT
new=$scratch/appendonlydir
mkdir "$new"
cat > "$new/backup.rdb"
echo 'file backup.rdb seq 1 type b' > "$new/appendonly.aof.manifest"

# The server is its own checker when called by this name, which not every package installs.
ln -s "$server" "$scratch/redis-check-rdb"
"$scratch/redis-check-rdb" "$new/backup.rdb" > /dev/null ||
    refuse "That is not a whole snapshot, or it is from a later Redis than this one."

if [ -d appendonlydir ]; then
    old=$(mktemp -d replaced.XXXXXX)
    mv appendonlydir "$old"
    echo "The earlier ledger is kept in $1/$old."
fi
mv "$new" .
echo "The snapshot is in place. Start Redis."
