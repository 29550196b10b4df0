#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/unshuffle.sh DATASET OUT
#
# The graph-to-text paper's proxy task: put the shuffled blocks of DATASET's texts back in order. Prints the share of
# test texts restored exactly, for each kind of target. Run it again to resume. See chain.sh for the settings.
#
#   PLANS="none order-text text-order"
#   BLOCKS=5   the blocks that a text is broken into
# shellcheck source=examples/chain.sh
source "$(dirname "$0")/chain.sh"
[ $# -eq 2 ] || usage
dataset=$1 out=$2
[ -n "${VOCAB:=${INIT:-}}" ] || fail "no vocabulary. Set VOCAB, or set INIT to a folder made by prince import."

for plan in ${PLANS:-none order-text text-order}; do
  pairs=$out/$plan-pairs output=$out/$plan/generate-test.txt
  [ ! -f "$pairs/train.counts.idx" ] || rm -r "$pairs" # They are quick to make, and a run refuses other ones.
  python "$examples/unshuffle.py" prepare "$dataset" --vocab "$VOCAB" --plan "$plan" --blocks "${BLOCKS:-5}" --out "$pairs" >&2
  fine_tune "$pairs" "$out/$plan" "$out/$plan"
  SPLIT=test OUTPUT=$output decode "$dataset" "$pairs" "$out/$plan"
  python "$examples/unshuffle.py" score "$pairs" "$output"
done
