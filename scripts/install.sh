#!/usr/bin/env bash
# Usage: [PYTHON=python3.12] bash scripts/install.sh [EXTRAS]
# Makes .venv in the checkout and installs the project into it. Does nothing if that is up to date.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ ! -x .venv/bin/pip ]; then
  # fairseq comes ready-built for 3.11 and 3.12, so those are tried first.
  for python in ${PYTHON:-python3.11 python3.12 python3} ""; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  if [ -z "$python" ]; then
    echo "error: found no Python 3.11 or later. Install one and name it in PYTHON, or use environment.yml." >&2
    exit 2
  fi
  "$python" -m venv .venv
fi

stamp=.venv/installed-${1:-base}
inputs=(setup.py prince_fairseq/requirements-light.txt scripts/constraints.txt)
if ! cat "${inputs[@]}" | cmp -s - "$stamp"; then
  .venv/bin/pip install --disable-pip-version-check -c scripts/constraints.txt -e ".${1:+[$1]}"
  cat "${inputs[@]}" >"$stamp"
fi
