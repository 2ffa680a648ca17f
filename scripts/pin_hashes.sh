#!/usr/bin/env bash
# Writes scenes/hashes.txt from build/bin/droveway. A scene's hash may change only with the simulation version, so
# within one version this only adds the scenes that have no line. If you edit a scene, delete its line first.
set -euo pipefail
cd "$(dirname "$(dirname "$(readlink -f "$0")")")"
file=scenes/hashes.txt

version="simulation_version $(sed -n 's/.*kSimulationVersion = \([0-9]*\);/\1/p' host/model/settings.h)"
./run build >&2
[[ -f $file && $(head --lines=1 "$file") == "$version" ]] || echo "$version" >"$file"
for scene in scenes/*.json; do
  name=$(basename "$scene" .json)
  if grep --quiet "^$name " "$file"; then continue; fi
  hash=$(build/bin/droveway simulate "$scene" --backend cpu | sed -n 's/^state hash *//p')
  echo "$name $hash" >>"$file"
done
