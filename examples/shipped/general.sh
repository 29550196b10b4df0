#!/usr/bin/env bash
# Usage: bash examples/shipped/general.sh DATA OUT [PRINCE TRAIN FLAG ...]
#
# Rebuilds `--model general` as OUT/run/adapter. DATA holds rel2text, dart, viggo and e2e, from `prince download`.
# It needs the `test` extra. A few invented names differ from run to run.
set -euo pipefail
here=$(dirname "$0")
python "$here/general_data.py" "$1" "$2/data"
flags=(--recipe "$here/general.yaml" --adapter 18 --templates "$here/general_templates.tsv" "${@:3}")
prince train "$2/data/first" --out "$2/first" "${flags[@]}"
# The second round's texts tell one subject after another, so its inputs do too.
prince train "$2/data/second" --out "$2/run" --from "$2/first/adapter" --order bfs --set adapter_lr=1e-3 "${flags[@]}"
