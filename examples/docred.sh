#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/docred.sh DOCRED DATASET OUT [PREPARE FLAG ...]
#
# Second-phase pre-training: learns to write DocRED's sentences from their relations, then fine-tunes on DATASET and
# prints its test scores. Both phases get the same input form. Run it again to resume. See chain.sh for the settings.
#
#   DOCRED_EPOCHS=50   the most epochs on DocRED, where validation loss chooses the checkpoint
# shellcheck source=examples/chain.sh
source "$(dirname "$0")/chain.sh"
[ $# -ge 3 ] || usage
docred=$1 dataset=$2 out=$3
shift 3
[ -e "$dataset" ] || fail "$dataset: no such file or folder. Give the data set to fine-tune on."

METRIC=loss EPOCHS=${DOCRED_EPOCHS:-50} fine_tune "$docred" "$out/docred" "$out/docred" "$@"
INIT=$out/docred/checkpoint_best.pt fine_tune "$dataset" "$out" "$out/model" "$@"
evaluate "$dataset" "$out/pairs" "$out/model" "$@"
