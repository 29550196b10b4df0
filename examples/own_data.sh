#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/own_data.sh FILE OUT [PREPARE FLAG ...]
#
# From a few hundred rows of your own facts and texts to OUT/model, which `prince verbalize --model` runs. Holds out a
# tenth to choose the checkpoint and a tenth to score it. Run it again to resume. See chain.sh for the other settings.
#
#   BASE=facebook/bart-base   the BART to start from, unless INIT or VOCAB is set
#   UPDATES=300  BATCH=16  LR=1e-4  WARMUP=30  SAVE_EVERY=100  PAPER=prince
export PAPER=${PAPER:-prince} UPDATES=${UPDATES:-300} BATCH=${BATCH:-16} LR=${LR:-1e-4} WARMUP=${WARMUP:-30}
export SAVE_EVERY=${SAVE_EVERY:-100}
# shellcheck source=examples/chain.sh
source "$(dirname "$0")/chain.sh"
[ $# -ge 2 ] || usage
facts=$1 out=$2
shift 2
[ -n "${INIT:-}${VOCAB:-}" ] || INIT=${BASE:-facebook/bart-base}

# An epoch of so few rows takes less time than saving after it.
TRAIN_FLAGS="--save-interval 100000 --validate-interval 100000 ${TRAIN_FLAGS:-}"
prince_train "$facts" "$out" --stop-after export "$@"
if [ -d "$out/pairs/dataset" ] && [ -f "$out/pairs/test.jsonl" ]; then
  checkpoint=$out/training/checkpoint_best.pt
  [ "${METRIC:-}" != last ] || checkpoint=$out/training/checkpoint_last.pt
  # shellcheck disable=SC2086  # $GENERATE_FLAGS is several flags.
  SCORE_FLAGS=${SCORE_FLAGS:---metrics bleu ser} bash "$examples/evaluate.sh" "$out/pairs/dataset" "$out/pairs" \
    "$checkpoint" ${GENERATE_FLAGS:-}
fi
