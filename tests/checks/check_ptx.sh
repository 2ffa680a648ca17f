#!/usr/bin/env bash
# usage: check_ptx.sh NVCC FILE.ptx...
# Fails on arithmetic that rounds differently from a CPU's, and on kernels that keep variables in local memory.
set -euo pipefail
nvcc=$1
shift

status=0
# forbid FILE WHAT PATTERN
forbid() {
  local found
  if found=$(grep --extended-regexp --line-number --max-count=5 "^[^/]*$3" "$1"); then
    printf '%s: %s\n%s\n' "$1" "$2" "$found"
    status=1
  fi
}

cubin=$(mktemp)
trap 'rm -f "$cubin"' EXIT
kernels=0
for ptx in "$@"; do
  forbid "$ptx" "fused multiply-add" '\b(fma|mad)(\.[a-z]+)*\.b?f(16|32|64)'
  # ptxas may fuse these, because they name no rounding.
  forbid "$ptx" "arithmetic that may be fused" '\b(add|sub|mul)\.f(32|64)'
  forbid "$ptx" "approximate arithmetic" '(\.approx|\bdiv\.full)\b'
  forbid "$ptx" "subnormals flushed to zero" '\.ftz\b'

  if ! report=$("$nvcc" -cubin -arch=sm_90 -Xptxas=--verbose -o "$cubin" "$ptx" 2>&1); then
    echo "$report"
    exit 1
  fi
  kernels=$((kernels + $(grep --count 'Compiling entry function' <<<"$report" || true)))
  if found=$(grep --extended-regexp --before-context=1 '\b[1-9][0-9]* bytes (stack frame|spill|lmem)' <<<"$report"); then
    printf '%s: local memory\n%s\n' "$ptx" "$(c++filt <<<"$found")"
    status=1
  fi
done

echo "$kernels kernels checked"
((kernels > 0)) || status=1
exit "$status"
