#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/best.sh DATASET OUT [PREPARE FLAG ...]
#
# The model of docs/results.md: from bart-base and a WebNLG release to OUT/model, which `prince verbalize --model` runs.
# It keeps the last update's weights, so it hardly validates. See own_data.sh for the other settings.
#
#   UPDATES=500  BATCH=16  LR=1e-4  WARMUP=30
export UPDATES=${UPDATES:-500} BATCH=${BATCH:-16} LR=${LR:-1e-4} WARMUP=${WARMUP:-30}
export METRIC=last TRAIN_FLAGS="--max-valid-steps 1 ${TRAIN_FLAGS:-}"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

exec bash "$examples/own_data.sh" "$1" "$2" --order dfs --lexicalize tagged "${@:3}"
