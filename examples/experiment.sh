#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/experiment.sh DATASET OUT [PREPARE FLAG ...]
#
# Prepares DATASET, fine-tunes on it and prints the test scores. Run it again to resume. See chain.sh for the settings.
# shellcheck source=examples/chain.sh
source "$(dirname "$0")/chain.sh"
[ $# -ge 2 ] || usage
dataset=$1 out=$2
shift 2

fine_tune "$dataset" "$out" "$out/model" "$@"
evaluate "$dataset" "$out/pairs" "$out/model" "$@"
