#!/usr/bin/env bash
# Starts a server on a free port, runs the demo client against it, and stops it. The argument is the programs' folder.
set -euo pipefail
bin=$1

log=$(mktemp)
"$bin/droveway" serve --listen 127.0.0.1:0 >"$log" 2>&1 &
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
"$bin/droveway-demo" --server "$address"
status=$?
if ((status != 0)); then
  echo "The demo failed. The server's log:" >&2
  cat "$log" >&2
fi
exit "$status"
