#!/usr/bin/env bash
# Starts a server on a free port, runs the demo client against it, and stops it. Then records a scene.
# usage: demo.sh PROGRAMS_FOLDER SCENE REPLAY.html
set -euo pipefail
bin=$1 scene=$2 replay=$3

log=$(mktemp)
"$bin/droveway" serve --listen 127.0.0.1:0 --in-memory >"$log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null; wait "$server"; rm -f "$log"' EXIT
# From here on failures are handled by hand, so that the clean-up always runs to its end.
set +e

deadline=$((SECONDS + 60))
until address=$(grep --only-matching --max-count=1 '127\.0\.0\.1:[1-9][0-9]*' "$log"); do
  if ! kill -0 "$server" 2>/dev/null || ((SECONDS > deadline)); then
    cat "$log" >&2
    echo "The server did not start." >&2
    exit 1
  fi
  sleep 0.1
done

cat "$log"
if ! "$bin/droveway-demo" --server "$address"; then
  echo "The demo failed. The server's log:" >&2
  cat "$log" >&2
  exit 1
fi

printf '\nNow the simulator runs %s.\n' "$scene"
"$bin/droveway" simulate "$scene" --html "$replay" || exit
printf '\nOpen this replay of it in a browser:\n  %s\n' "$(realpath "$replay")"
