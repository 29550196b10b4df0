#!/usr/bin/env bash
# Usage, in the checkout: [SETTING=VALUE ...] sbatch [--nodes N] examples/slurm.sbatch RECIPE DATA OUT [FLAG ...]
#
# Runs examples/pretrain.sh or examples/finetune.sh on every GPU of every node. DATA and OUT must be on a shared file
# system. A job that is requeued, or submitted again, resumes.
#SBATCH --job-name=prince
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=32
#SBATCH --requeue
set -euo pipefail
[ -n "${SLURM_JOB_NODELIST:-}" ] && [ $# -ge 3 ] || { sed -n '2,5s/^# \{0,1\}//p' "$0" >&2 && exit 2; }

first_host=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | sed -n 1p)
export HOSTS=$SLURM_JOB_NUM_NODES RENDEZVOUS=$first_host:${PORT:-29500}
srun --cpus-per-task "$SLURM_CPUS_PER_TASK" --kill-on-bad-exit bash "$@"
