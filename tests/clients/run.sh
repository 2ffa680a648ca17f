#!/usr/bin/env bash
# usage: run.sh BUILD_FOLDER install   builds the Python client's wheel, and installs it in the build folder
#        run.sh BUILD_FOLDER NAME      runs NAME_test.py against that
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(realpath "$1")
python=$("$here/../../scripts/python_env.sh")
folder=$build/python-client

if [[ $2 == install ]]; then
  rm -rf "$folder"
  pip=("$python" -m pip --quiet --disable-pip-version-check)
  "${pip[@]}" wheel --no-build-isolation --no-deps --wheel-dir "$folder" "$here/../../clients/python"
  exec "${pip[@]}" install --no-deps --target "$folder/site" "$folder"/*.whl
fi
DROVEWAY_BUILD=$build PYTHONPATH=$folder/site exec "$python" -m pytest -q -rs -p no:cacheprovider "$here/$2_test.py" "${@:3}"
