#!/usr/bin/env bash
# usage: fuzz.sh SECONDS [commands|scene|map|gltf|ldtk|tiled|snapshot|format-1|journal ...]
# Runs each libFuzzer target for that long, under ASan and UBSan. Inputs that fail are left in build-fuzz/.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
seconds=${1:?give the seconds for each target}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(commands scene map gltf ldtk tiled snapshot format-1 journal)

scripts/install_packages.sh build test sanitize zstd
cmake --preset fuzz --log-level=WARNING
cmake --build build-fuzz --target droveway-fuzz snapshot-seeds

# seed TARGET FOLDER
seed() {
  case $1 in
    commands)
      split --lines=1 --filter="protoc -I proto --encode=droveway.v1.StepRequest droveway/v1/service.proto >$2/\$FILE" \
        tests/fuzz/commands.txt
      ;;
    scene) cp scenes/*.json "$2" ;;
    map) cp scenes/*.map scenes/*.obj tests/fuzz/levels/* tests/fixtures/*/*.map.json "$2" ;;
    gltf) cp tests/fuzz/levels/*.gl* "$2" ;;
    ldtk) cp tests/fuzz/levels/*.ldtk "$2" ;;
    tiled) cp tests/fuzz/levels/*.tm? "$2" ;;
    snapshot) build-fuzz/bin/snapshot-seeds "$2" ;;
    format-1)
      for file in tests/fixtures/format-1/*.snapshot; do
        tail --bytes=+25 "$file" | head --bytes=-8 | zstd --decompress >"$2/${file##*/}"
      done
      ;;
    journal) cp tests/fixtures/*/*.journal "$2" ;;
    *) echo "fuzz: there is no target $1" >&2 && exit 2 ;;
  esac
}

for target in "${targets[@]}"; do
  corpus=build-fuzz/corpus/$target
  mkdir -p "$corpus"
  seed "$target" "$corpus"
  DROVEWAY_FUZZ=$target build-fuzz/bin/droveway-fuzz -max_total_time="$seconds" -timeout=60 \
    -artifact_prefix="build-fuzz/$target-" "$corpus"
done
