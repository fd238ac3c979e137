#!/bin/sh
# One range of deals for each task of an array, with no server. The other arguments go to `run`.
#
#   sbatch --array=0-99 shards.sbatch DEALS-IN-A-SHARD VARIANT [OPTION...]
#   winnable merge shard-*.winnable --save all.winnable
#
#SBATCH --job-name=winnable-shard
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=800M
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

deals=${1:?give the deals in a shard, and a variant}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this with --array=0-N}

# A task that is run again goes on from its file.
exec winnable run "$@" --first-deal $((shard * deals + 1)) --deals "$deals" \
    --processes "$SLURM_CPUS_PER_TASK" --save "shard-$shard.winnable"
