#!/usr/bin/env bash
# Usage: [SETTING=VALUE ...] bash examples/pretrain.sh DATA OUT [FAIRSEQ FLAG ...]
#
# Pre-trains on DATA, a folder made by `prince binarize` (or several, joined by colons). Run it again to resume.
# The defaults are those of the PRINCE paper and of its authors' command. See common.sh for INIT, ARCH and the devices.
#
#   OBJECTIVE          prince; common (the paper's ablation); mass (no decoder noise); bart (fairseq's own denoising)
#   UPDATES=125000  WARMUP=500  LR=3e-5  SAVE_EVERY=5000
#   UPDATE_TOKENS=16384   tokens in an update, whatever the number of devices: the paper's 8 GPUs, with the 2,048
#                         tokens each of the authors' README (whose own command has 4 GPUs: 8192)
#   MAX_TOKENS=2048       most tokens on a device at a time
# shellcheck source=examples/common.sh
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage
data=$1 out=$2
shift 2

ours=(--task prince_denoising --criterion prince_cross_entropy)
case ${OBJECTIVE:-prince} in
  prince) objective=("${ours[@]}" --decoder-noise entity) ;;
  common) objective=("${ours[@]}" --decoder-noise common) ;;
  mass) objective=("${ours[@]}" --decoder-noise none) ;;
  bart) objective=(--task denoising --criterion prince_cross_entropy --sample-break-mode eos --tokens-per-sample 512
    --mask 0.3 --mask-length span-poisson --poisson-lambda 3.5 --replace-length 1 --mask-random 0.1 --rotate 0) ;;
  *) fail "OBJECTIVE=$OBJECTIVE: not known. Choose prince, common, mass or bart." ;;
esac
split_update "${UPDATE_TOKENS:-16384}" "${MAX_TOKENS:-2048}"

train "$data" "$out" "${objective[@]}" \
  --optimizer adam --adam-betas '(0.9,0.98)' --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 \
  --dropout 0.1 --attention-dropout 0.1 \
  --lr "${LR:-3e-5}" --lr-scheduler polynomial_decay --warmup-updates "${WARMUP:-500}" \
  --total-num-update "${UPDATES:-125000}" --max-update "${UPDATES:-125000}" \
  --max-tokens "$per_batch" --update-freq "$update_freq" --save-interval-updates "${SAVE_EVERY:-5000}" "$@"
