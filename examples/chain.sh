# Sourced by the recipes that call `prince train`. They take the settings of finetune.sh and evaluate.sh, and:
#
#   VOCAB            a hub id or a folder (default: that of INIT)
#   PAPER            as in finetune.sh, but graph-to-text by default
#   DECODER          fairseq; or verbalize, which is `prince verbalize --no-guard` in int8: quicker on a CPU
#   GENERATE_FLAGS   more flags for the decoder
# shellcheck source=examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck disable=SC2034  # For `usage`.
inherited="chain.sh finetune.sh evaluate.sh"
export PAPER=${PAPER:-graph-to-text}
save_dir=
[[ ${DECODER:-fairseq} =~ ^(fairseq|verbalize)$ ]] || fail "DECODER=$DECODER: not known. Choose fairseq or verbalize."
[ "${HOSTS:-1}" -eq 1 ] || fail "HOSTS=$HOSTS: this recipe runs on one host. Use pretrain.sh and finetune.sh on several."

# prince_train DATA OUT [FLAG ...]: gives `prince train` the settings as its flags.
prince_train() {
  local name setting flags=(--recipe "$PAPER" --set 'input_format={}' --precision "${PRECISION:-$best_precision}")
  for name in updates epochs batch max_batch lr warmup save_every metric patience; do
    setting=$(tr '[:lower:]' '[:upper:]' <<<"$name")
    [ -z "${!setting:-}" ] || flags+=(--set "$name=${!setting}")
  done
  # shellcheck disable=SC2086  # $ARCH and $TRAIN_FLAGS are several flags.
  prince train "$1" --out "$2" "${flags[@]}" ${INIT:+--from "$INIT"} ${VOCAB:+--vocab "$VOCAB"} \
    ${DEVICE:+--device "$DEVICE"} --processes "$PROCESSES" "${@:3}" -- ${ARCH:+--arch $ARCH} --seed "${SEED:-1}" \
    ${LABEL_SMOOTHING:+--label-smoothing "$LABEL_SMOOTHING"} ${save_dir:+--save-dir "$save_dir"} ${TRAIN_FLAGS:-} <&0 >&2 &
  trap 'kill $! && wait $!' INT TERM # It saves before it stops.
  wait $!
  trap - INT TERM
}

# fine_tune DATA OUT CHECKPOINTS [PREPARE FLAG ...]: only prepares, into OUT/pairs, and trains.
fine_tune() {
  [ -n "${INIT:-}${VOCAB:-}" ] || fail "no vocabulary. Set VOCAB, or set INIT to a folder made by prince import."
  [ -n "${INIT:-}" ] || local ARCH=${ARCH:-prince_large}
  save_dir=$3 prince_train "$1" "$2" --stop-after training "${@:4}"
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
  show_and_run prince verbalize "$1" --split "${SPLIT:-test}" --model "$exported" --no-guard --no-shortlist \
    --beam "${BEAM:-4}" "${@:4}" ${GENERATE_FLAGS:-} >"$OUTPUT.partial"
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
      --subject | --columns | --encoding | --docred-sentences | --max-infobox-words) reading+=("$1" "$2") && shift ;;
      --subject=* | --columns=* | --encoding=* | --docred-sentences=* | --max-infobox-words=* | --skip-bad) reading+=("$1") ;;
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
