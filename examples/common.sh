# Sourced by the recipes: finds the plugin and the devices, and starts fairseq-train on them.
#
#   ARCH        --arch, with any size flags (default: that of INIT, or prince_large)
#   INIT        where to start: a folder made by `prince import`, or a checkpoint (default: random weights)
#   DEVICE      cuda or cpu (default: cuda if there is one)
#   PRECISION   fp32, bf16 or fp16 (default: fp32 on CPUs; on GPUs bf16, or fp16 on those without it)
#   PROCESSES   on each host (default: one for each GPU, or one)
#   HOSTS, RENDEZVOUS   how many hosts, and the first one's HOST:PORT
#   SEED        (default: 1)
#   TRAIN_FLAGS more flags for fairseq-train
set -euo pipefail

examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if ! command -v prince >/dev/null && [ -x "$examples/../.venv/bin/prince" ]; then
  PATH=$examples/../.venv/bin:$PATH
fi

fail() {
  echo "$(basename "$0"): error: $*" >&2
  exit 2
}

# Prints the comment at the top of the calling recipe, and those of the files whose settings it also takes.
usage() {
  sed -n '/^# shellcheck/d; 2,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
  for name in ${inherited:-} common.sh; do
    printf '\nFrom %s:\n' "$name" >&2
    sed -n '1,/^[^#]/s/^#  /  /p' "$examples/$name" >&2
  done
  exit 2
}

require_counts() {
  for count; do
    [[ $count =~ ^[1-9][0-9]*$ ]] || fail "$count: batch sizes and counts of devices are whole numbers from 1."
  done
}

show_and_run() {
  echo "+ $*" >&2
  "$@"
}

command -v prince >/dev/null || fail "prince is not installed. Run bash examples/quickstart.sh, or activate its environment."
# A path, because the bare name works outside the checkout only after a wheel install.
user_dir=$(python -c 'import prince_fairseq; print(prince_fairseq.__path__[0])')

[[ ${DEVICE:-cpu} =~ ^(cpu|cuda)$ ]] || fail "DEVICE=$DEVICE: not known. Choose cuda or cpu."
gpus=0 best_precision=fp32
if [ "${DEVICE:-}" != cpu ] && command -v nvidia-smi >/dev/null; then
  read -r gpus best_precision < <(python -c '
import torch
count = torch.cuda.device_count()
print(count, "fp32" if not count else "bf16" if torch.cuda.get_device_capability()[0] >= 8 else "fp16")')
fi
[ "${DEVICE:-}" != cuda ] || [ "$gpus" -gt 0 ] || fail "DEVICE=cuda, but torch sees no GPU. Check the driver, or set DEVICE=cpu."
device_flags=()
[ "$gpus" -gt 0 ] || device_flags=(--cpu)
PROCESSES=${PROCESSES:-$((gpus > 0 ? gpus : 1))}
require_counts "$PROCESSES" "${HOSTS:-1}"
devices=$((PROCESSES * ${HOSTS:-1}))

# Splits one update's TOTAL of tokens or examples among the devices, at most MOST at a time on each.
# Sets `per_batch` and `update_freq`, whose product times the devices is TOTAL, or as near to it as can be.
split_update() {
  local total=$1 most=$2
  require_counts "$total" "$most"
  local share=$(((total + devices / 2) / devices))
  [ "$share" -gt 0 ] || share=1
  update_freq=$(((share + most - 1) / most))
  while [ $((share % update_freq * 100)) -gt "$share" ]; do update_freq=$((update_freq + 1)); done
  per_batch=$((share / update_freq))
  local reached=$((per_batch * update_freq * devices))
  [ "$reached" -eq "$total" ] || echo "An update of $total does not split evenly among $devices devices: using $reached." >&2
}

# train DATA OUT FLAG...: resumes from OUT/checkpoint_last.pt if that exists. It does not return.
train() {
  local data=$1 out=$2 init=${INIT:-} shape launcher=(fairseq-train --distributed-world-size 1) flags=()
  shift 2
  if [ -d "$init" ]; then
    for name in model.pt checkpoint_best.pt checkpoint_last.pt; do
      [ -f "$init/$name" ] && init=$init/$name && break
    done
  fi
  if [ -n "$init" ]; then
    [ -f "$init" ] || fail "INIT=$init: no checkpoint there. Give a checkpoint, or a folder made by prince import."
    flags+=(--finetune-from-model "$init")
  fi
  if [ -n "${ARCH:-}" ] || [ -z "$init" ]; then
    shape="--arch ${ARCH:-prince_large}"
  else
    shape=$(python -m prince_fairseq.checkpoint.shapes "$init")
  fi
  case ${PRECISION:-$best_precision} in
    fp32) ;;
    bf16) flags+=(--bf16) ;;
    fp16)
      [ "$gpus" -gt 0 ] || fail "PRECISION=fp16 needs a GPU. Choose fp32 or bf16."
      flags+=(--fp16 --fp16-no-flatten-grads) # LAMB scales each tensor apart.
      ;;
    *) fail "PRECISION=$PRECISION: not known. Choose fp32, bf16 or fp16." ;;
  esac
  if [ "${HOSTS:-1}" -gt 1 ]; then
    launcher=(torchrun --nnodes "$HOSTS" --nproc-per-node "$PROCESSES" --rdzv-backend c10d
      --rdzv-endpoint "${RENDEZVOUS:?give the first host as HOST:PORT}" --no-python fairseq-train)
  elif [ "$PROCESSES" -gt 1 ]; then
    launcher=(torchrun --standalone --nproc-per-node "$PROCESSES" --no-python fairseq-train)
  fi
  mkdir -p "$out"
  # shellcheck disable=SC2086  # $shape and $TRAIN_FLAGS are several flags.
  set -- "${launcher[@]}" "$data" --user-dir "$user_dir" --save-dir "$out" $shape \
    ${device_flags[@]+"${device_flags[@]}"} --num-workers $((gpus > 0)) --seed "${SEED:-1}" \
    --no-epoch-checkpoints --keep-interval-updates 1 --log-format simple \
    ${flags[@]+"${flags[@]}"} "$@" ${TRAIN_FLAGS:-}
  echo "+ $*" >&2
  # fairseq-train takes this script's place, so that it gets the signals, and saves before it stops.
  exec "$@" > >(trap '' INT TERM && exec tee -a "$out/train.log")
}
