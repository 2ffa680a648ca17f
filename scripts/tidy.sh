#!/usr/bin/env bash
# Runs clang-tidy on files named from the repository's root. It configures a build with no nvcc, in which a .cu
# file's only compile command is the SIMT executor's.
set -euo pipefail
cd "$(dirname "$(dirname "$(readlink -f "$0")")")"
build='build-lint'

scripts/install_packages.sh build test
clang_tidy=$(scripts/find_tool.sh clang-tidy)
cmake --preset cpu-only -B "$build" -DDROVEWAY_UNITY=OFF --log-level=WARNING >/dev/null
ninja -C "$build" -t targets all | sed -n 's/\(^[^/].*\.pb\.h\):.*/\1/p' |
  xargs --no-run-if-empty ninja -C "$build" --quiet >/dev/null

python3 scripts/tidy_batches.py "$clang_tidy" "$build" "$@"
