#!/usr/bin/env bash
# Prints the path of a linter that apt may not have, first installing it if need be.
# Versions are pinned, because a new release finds new faults in unchanged code.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
tool=$1

case $tool in
  buf) version=1.66 conda=buf pypi=buf-bin ;;
  ruff) version=0.16 conda=ruff pypi=ruff ;;
  mypy) version=2.3 conda=mypy pypi=mypy ;;
  clang-format) version=22 conda=clang-format pypi=clang-format debian=clang-format-22 ;;
  clang-tidy) version=22 conda=clang-tools pypi=clang-tidy debian=clang-tidy-22 ;;
  *)
    echo "find_tool.sh: unknown tool '$tool'" >&2
    exit 2
    ;;
esac
prefix=$root/.tools/$tool-$version

from_conda() {
  command -v micromamba >/dev/null || return 1
  echo "Installing $conda $version from conda-forge in $prefix" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$conda=$version" >&2
}

from_pypi() {
  python3 -c 'import ensurepip' 2>/dev/null || "$root/scripts/install_packages.sh" python3-venv
  echo "Installing $pypi $version from PyPI in $prefix" >&2
  python3 -m venv --clear "$prefix"
  "$prefix/bin/pip" install --quiet --disable-pip-version-check "$pypi==$version.*" >&2
}

if [[ ! -x $prefix/bin/$tool ]]; then
  if [[ -v debian ]]; then
    command -v "$debian" >/dev/null || "$root/scripts/install_packages.sh" "$debian" || true
    if command -v "$debian"; then exit 0; fi
  fi
  from_conda || from_pypi
fi
echo "$prefix/bin/$tool"
