#!/bin/sh
# Workers that join a server, and leave when it has had no work for them for a while.
#
#   WINNABLE_REDIS_URL=$(cat redis-url) sbatch --array=1-50 workers.sbatch
#
#SBATCH --job-name=winnable-worker
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=800M
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

: "${WINNABLE_REDIS_URL:?give the URL of the Redis of the server}"

# With exec, the SIGTERM of a pre-emption reaches the worker, which hands in its finished deals.
exec winnable worker --processes "$SLURM_CPUS_PER_TASK" --exit-when-idle "${IDLE_SECONDS:-120}"
