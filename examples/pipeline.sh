#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/pipeline.sh DATASET OUT [PREPARE FLAG ...]
#
# The graph-to-text paper's two-model pipeline: a planner orders the triples, and a writer is shown them in that order.
# Prints the writer's test scores. Run it again to resume. See chain.sh for the settings.
# shellcheck source=examples/chain.sh
source "$(dirname "$0")/chain.sh"
[ $# -ge 2 ] || usage
dataset=$1 out=$2
shift 2
[ "${DECODER:-}" != verbalize ] || fail "DECODER=verbalize cannot follow a planner. Choose fairseq."

fine_tune "$dataset" "$out/planner" "$out/planner" --plan order-only "$@"
for split in valid test; do
  SPLIT=$split OUTPUT=$out/plans-$split.txt decode "$dataset" "$out/planner/pairs" "$out/planner"
done

# This reports the planner's accuracy.
fine_tune "$dataset" "$out/writer" "$out/writer" --plan follow "$@" \
  --plans-from "valid=$out/plans-valid.txt" --plans-from "test=$out/plans-test.txt"
for model in planner writer; do [ -e "$out/$model-pairs" ] || ln -s "$model/pairs" "$out/$model-pairs"; done
evaluate "$dataset" "$out/writer/pairs" "$out/writer" "$@"
