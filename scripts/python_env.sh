#!/usr/bin/env bash
# Prints the path of a Python that has what the Python client's build, tests and type check need, first making it if
# need be. The client itself is not installed in it.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
prefix=$root/.tools/python-client
wanted=(grpcio-tools hatchling numpy pytest types-grpcio types-protobuf)

if [[ $(cat "$prefix/wanted" 2>/dev/null) != "${wanted[*]}" ]]; then
  python3 -c 'import ensurepip' 2>/dev/null || "$root/scripts/install_packages.sh" python3-venv
  echo "Installing ${wanted[*]} from PyPI in $prefix" >&2
  python3 -m venv --clear "$prefix"
  "$prefix/bin/pip" install --quiet --disable-pip-version-check --no-compile "${wanted[@]}" >&2
  echo "${wanted[*]}" >"$prefix/wanted"
fi
echo "$prefix/bin/python"
