# Sourced by the recipes that chain several runs. They take the settings of finetune.sh and evaluate.sh, and:
#
#   VOCAB            a hub id or a folder (default: INIT, if `prince import` made it)
#   PAPER            as in finetune.sh, but graph-to-text by default
#   DECODER          fairseq; or verbalize, which is `prince verbalize --no-guard` in int8: quicker on a CPU
#   GENERATE_FLAGS   more flags for the decoder
# shellcheck source=examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck disable=SC2034  # For `usage`.
inherited="chain.sh finetune.sh evaluate.sh"
export PAPER=${PAPER:-graph-to-text}
[[ ${DECODER:-fairseq} =~ ^(fairseq|verbalize)$ ]] || fail "DECODER=$DECODER: not known. Choose fairseq or verbalize."

require_vocab() {
  [ -n "${VOCAB:-}" ] || [ -f "${INIT:-}/manifest.json" ] || fail "no vocabulary. Set VOCAB, or set INIT to a folder made by prince import."
  VOCAB=${VOCAB:-$INIT}
}

# make_again DIR COMMAND...: COMMAND writes the folder given to it as --out. That is quick and repeatable, so a resumed
# recipe does it anew, and fairseq-train then refuses a checkpoint that was trained with other flags.
make_again() {
  local folder=$1
  shift
  [ ! -e "$folder" ] || [ -f "$folder/train.counts.idx" ] || fail "$folder: is not a folder of pairs. Choose another OUT."
  rm -rf "$folder.new"
  show_and_run "$@" --out "$folder.new" >&2
  rm -rf "$folder"
  mv "$folder.new" "$folder"
}

# decode DATASET PAIRS MODEL
decode() {
  # shellcheck disable=SC2086  # $GENERATE_FLAGS is several flags.
  PROTOCOL=none bash "$examples/evaluate.sh" "$@" ${GENERATE_FLAGS:-}
}

# verbalize DATASET PAIRS MODEL [READING FLAG ...]
verbalize() {
  local exported=$3/exported
  [ ! -d "$2/dataset" ] || set -- "$2/dataset" "$2" "$3" # `prepare` made the splits.
  rm -rf "$exported"
  show_and_run prince export "$3/checkpoint_best.pt" --out "$exported" >&2
  # shellcheck disable=SC2086  # $GENERATE_FLAGS is several flags.
  show_and_run prince verbalize "$1" --split "${SPLIT:-test}" --model "$exported" --no-guard --beam "${BEAM:-4}" \
    "${@:4}" ${GENERATE_FLAGS:-} >"$OUTPUT.partial"
  mv "$OUTPUT.partial" "$OUTPUT"
  rm -rf "$exported"
}

# evaluate DATASET PAIRS MODEL [PREPARE FLAG ...]: `prince score` must read DATASET with the flags that `prepare` did.
evaluate() {
  local dataset=$1 pairs=$2 model=$3 split=${SPLIT:-test} reading=()
  local output=${OUTPUT:-$model/generate-$split.txt}
  shift 3
  while [ $# -gt 0 ]; do
    case $1 in
      --subject | --encoding | --docred-sentences | --max-infobox-words) reading+=("$1" "$2") && shift ;;
      --subject=* | --encoding=* | --docred-sentences=* | --max-infobox-words=* | --skip-bad) reading+=("$1") ;;
    esac
    shift
  done
  if [ "${DECODER:-}" = verbalize ]; then
    OUTPUT=$output verbalize "$dataset" "$pairs" "$model" ${reading[@]+"${reading[@]}"}
  else
    OUTPUT=$output decode "$dataset" "$pairs" "$model"
  fi
  [ "${PROTOCOL:-}" != none ] || return 0
  # shellcheck disable=SC2086  # $SCORE_FLAGS is several flags.
  show_and_run prince score "$dataset" "$output" --split "$split" --pairs "$pairs" ${reading[@]+"${reading[@]}"} \
    ${PROTOCOL:+--protocol "$PROTOCOL"} ${SCORE_FLAGS:-}
}
