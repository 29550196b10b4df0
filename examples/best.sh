#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/best.sh DATASET OUT [PREPARE FLAG ...]
#
# The model of docs/results.md: from bart-base and a WebNLG release to OUT/model, which `prince verbalize --model` runs.
# It keeps the last update's weights, so it hardly validates. See own_data.sh for the other settings.
#
#   UPDATES=1400  BATCH=32  LR=1.2e-4  WARMUP=60  SAVE_EVERY=300
export UPDATES=${UPDATES:-1400} BATCH=${BATCH:-32} LR=${LR:-1.2e-4} WARMUP=${WARMUP:-60} SAVE_EVERY=${SAVE_EVERY:-300}
export METRIC=last TRAIN_FLAGS="--max-valid-steps 1 ${TRAIN_FLAGS:-}"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

exec bash "$examples/own_data.sh" "$1" "$2" --order dfs --lexicalize tagged "${@:3}"
