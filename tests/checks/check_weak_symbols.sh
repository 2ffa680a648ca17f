#!/usr/bin/env bash
# usage: check_weak_symbols.sh NM OBJECT
# The linker keeps any one copy of a weak function, so a CPU without AVX2 could be handed the copy in an object built
# for it. Only functions with an eight-lane vector in their name (Dv8_) are safe, as no other object has those types.
set -euo pipefail

symbols=$("$1" --defined-only --portability "$2")
shared=$(awk '$2 == "W" && $1 !~ /Dv8_/ { print $1 }' <<<"$symbols")
if [[ -n $shared ]]; then
  echo "$2 has weak functions that other objects could share. Inline them, or make them local to the file:"
  c++filt <<<"$shared"
  exit 1
fi
