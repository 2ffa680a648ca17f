#!/usr/bin/env bash
# Runs every linter on the files given, or on all that git does not ignore. One that fails does not stop the others.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")

files=()
for file in "$@"; do
  if [[ ! -f $file ]]; then
    echo "lint: no such file: $file" >&2
    exit 2
  fi
  files+=("$(realpath --relative-to="$root" "$file")")
done
cd "$root"
scripts/install_packages.sh lint
if (($# == 0)); then
  listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard --deduplicate)
  mapfile -t files <<<"$listing"
fi

cpp=() tidy=() shell=() proto=() python=() client=()
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case $file in
    # Only nvcc can parse these.
    kernels/cuda/platform/* | tests/checks/*.cu) cpp+=("$file") ;;
    *.c) cpp+=("$file") ;;
    *.cpp | *.cu) cpp+=("$file") tidy+=("$file") ;;
    *.h | *.cuh)
      cpp+=("$file")
      # A whole run reaches headers through the sources that include them.
      (($# == 0)) || tidy+=("$file")
      ;;
    *.proto) proto+=(--path "$file") ;;
    clients/*.py | tests/clients/*.py) client+=("$file") ;;
    *.py) python+=("$file") ;;
    *.sh) shell+=("$file") ;;
    *) if head --lines=1 "$file" | grep --quiet --extended-regexp '^#!.*[/ ](ba)?sh$'; then shell+=("$file"); fi ;;
  esac
done

failed=()
# check NAME COMMAND...
check() {
  echo "lint: $1"
  "${@:2}" || failed+=("$1")
}

if ((${#cpp[@]} > 0)); then
  check clang-format "$(scripts/find_tool.sh clang-format)" --dry-run --Werror "${cpp[@]}"
fi
if ((${#shell[@]} > 0)); then check shellcheck shellcheck "${shell[@]}"; fi
if ((${#proto[@]} > 0)); then check buf "$(scripts/find_tool.sh buf)" lint proto "${proto[@]}"; fi
if ((${#python[@]} + ${#client[@]} > 0)); then
  ruff=$(scripts/find_tool.sh ruff)
  mypy=("$(scripts/find_tool.sh mypy)" --strict --no-error-summary)
  check ruff "$ruff" check --quiet "${python[@]}" "${client[@]}"
  check ruff-format "$ruff" format --quiet --diff "${python[@]}" "${client[@]}"
fi
if ((${#python[@]} > 0)); then check mypy "${mypy[@]}" "${python[@]}"; fi
if ((${#client[@]} > 0)); then
  # The client's types come from its dependencies, and from code that is generated from the protos.
  interpreter=$(scripts/python_env.sh)
  "$interpreter" clients/python/hatch_build.py
  check mypy-client env MYPYPATH=clients/python/src:clients/generate "${mypy[@]}" --python-executable "$interpreter" \
    --config-file clients/python/pyproject.toml "${client[@]}"
fi
if ((${#tidy[@]} > 0)); then check clang-tidy scripts/tidy.sh "${tidy[@]}"; fi

if ((${#failed[@]} > 0)); then
  echo "lint: failed: ${failed[*]}" >&2
  exit 1
fi
echo "lint: clean"
