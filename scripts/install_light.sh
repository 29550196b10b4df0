#!/usr/bin/env bash
# Usage: [PYTHON=python3.12] bash scripts/install_light.sh VENV [WHEEL]
# Installs `prince verbalize` and `prince check` alone, with neither torch nor fairseq, from a wheel or this checkout.
# Makes VENV if it is not there; otherwise replaces the package in it.
set -euo pipefail
if [ $# -lt 1 ] || [ $# -gt 2 ] || [[ $1 == -* ]]; then
  sed -n '2,4s/^# //p' "$0" >&2
  exit 2
fi
unset PYTHONPATH # pip would take what it finds there for installed.

[ -x "$1/bin/pip" ] || "${PYTHON:-python3}" -m venv "$1"
install=("$1/bin/pip" install --disable-pip-version-check --no-warn-conflicts)
"${install[@]}" --no-deps --force-reinstall "${2:-$(cd "$(dirname "$0")/.." && pwd)}"
"${install[@]}" --requirement "$("$1/bin/prince" --light-requirements)"
