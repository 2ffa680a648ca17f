#!/bin/sh
# The bundle's gpu-check: runs every part under a time limit, and writes one report. See docs/gpu-check.md.
set -u
export PATH="${PATH:-/usr/bin:/bin}:/usr/local/cuda/bin:/usr/local/nvidia/bin" LC_ALL=C
bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2

usage() {
  echo 'usage: gpu-check run [--backend cuda|cpu] [--report FILE.md] [--budget SECONDS] [--agents N]' >&2
  exit 2
}

[ "${1:-}" = run ] || usage
shift
backend=cuda report=gpu-check.md budget=570 large=1000000
while [ $# -gt 0 ]; do
  [ $# -ge 2 ] || usage
  case $1 in
    --backend) backend=$2 ;;
    --report) report=$2 ;;
    --budget) budget=$2 ;;
    --agents) large=$2 ;;
    *) usage ;;
  esac
  shift 2
done
case $backend in cuda | cpu) ;; *) usage ;; esac
for number in "$budget" "$large"; do
  case $number in '' | 0* | *[!0-9]*) usage ;; esac
done

true >"$report" || exit 2
work=${TMPDIR:-/tmp}/gpu-check.$$
mkdir -m 700 "$work" || exit 2
trap 'rm -r "$work"' EXIT
trap 'exit 130' HUP INT TERM
touch "$work/body" "$work/problems"
check=$bundle/bin/droveway-check
started=$(date +%s)
failed=0 unfinished=0

say() { printf '%s\n' "$@" >>"$work/body"; }
elapsed() { echo $(($(date +%s) - started)); }

# publish RESULT: rewrites the report, so that whatever stops this script, it holds every part so far.
publish() {
  {
    if [ "$backend" = cpu ]; then
      printf '%s\n\n' '# GPU check: rehearsal' '**No GPU produced this report.** Every figure in it comes from the CPU.'
    else
      printf '# GPU check\n\n'
    fi
    printf '**Result: %s**, after %s s of %s.\n\n' "$1" "$(elapsed)" "$budget"
    cat "$work/problems" "$work/body"
  } >"$report"
}

# section PERCENT TITLE: its parts must end by this share of the budget. Time that one leaves goes to the next.
section() {
  section_end=$((budget * $1 / 100))
  say '' "## $2" ''
}
seconds_left() { echo $((section_end - $(elapsed))); }

# attempt NAME MOST_SECONDS COMMAND...: sets $status, and leaves the output in $work/out and $work/err.
attempt() {
  name=$1 limit=$(seconds_left)
  [ "$limit" -le "$2" ] || limit=$2
  shift 2
  echo "[$(elapsed) s] $name" >&2
  true >"$work/out" 2>"$work/err"
  status=124
  [ "$limit" -gt 0 ] || return 0
  timeout -k 2 "$limit" "$@" >"$work/out" 2>"$work/err" </dev/null
  status=$?
}

# quote FILE: its first lines, as a code block.
quote() { [ ! -s "$1" ] || { sed 's/^/    /; 40q' "$1" && echo; }; }

# Counts the last attempt's outcome. A mismatch or a sanitizer's finding is a failure even if time then ran out.
judge() {
  if [ "$status" -eq 124 ] && ! grep -q -e MISMATCH -e '^=========  *at ' "$work/out" "$work/err"; then
    unfinished=$((unfinished + 1))
    printf 'Out of time: %s.\n\n' "$name" >>"$work/problems"
  elif [ "$status" -ne 0 ]; then
    failed=$((failed + 1))
    echo "failed: $name" >&2
    { printf 'Failed, with status %s: %s.\n\n' "$status" "$name" && quote "$work/err"; } >>"$work/problems"
  fi
  publish 'not finished'
}

# rows NAME MOST_SECONDS ARGUMENT...: adds what droveway-check prints to the table in hand.
rows() {
  label=$1 most=$2
  shift 2
  attempt "$label" "$most" "$check" --backend "$backend" "$@"
  cat "$work/out" >>"$work/body"
  if [ "$status" -eq 0 ] && grep -q 'not compared' "$work/out"; then status=124; fi
  judge
}

finish() {
  if [ "$failed" -gt 0 ]; then
    result="FAILED in $failed of its parts" code=1
  elif [ "$unfinished" -gt 0 ]; then
    result="incomplete: $unfinished of its parts ran out of time, and none failed" code=3
  else
    result=passed code=0
  fi
  publish "$result"
  echo "gpu-check: $result. The report is $report" >&2
  exit "$code"
}

describe_host() {
  section 5 'Hardware and build'
  gpu='not used'
  if [ "$backend" = cuda ]; then
    attempt nvidia-smi 10 nvidia-smi --query-gpu=name,memory.total,driver_version --format=csv,noheader
    gpu='nvidia-smi gave no answer'
    [ "$status" -ne 0 ] || gpu=$(paste -s -d ';' "$work/out")
  fi
  say '| | |' '|---|---|' "$(cat "$bundle/build.md")" "| Date | $(date -u '+%Y-%m-%d %H:%M UTC') |" \
    "| System | $(uname -srm) |" "| CPU | $(sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo) |" \
    "| Memory | $(awk '/^MemTotal/ { printf "%.0f GiB", $2 / 1048576 }' /proc/meminfo) |" "| GPU | $gpu |"
  rows 'starting the back ends' 30 names
  if [ "$status" -ne 0 ]; then
    say '' 'The back ends did not start, so nothing was compared or timed.'
    finish
  fi
}

run_program() {
  section 7 'The droveway program'
  attempt 'droveway simulate' 20 "$bundle/bin/droveway" simulate "$bundle/scenes/door-shuts.json" --backend "$backend"
  say "\`droveway simulate scenes/door-shuts.json --backend $backend\`" '' "$(quote "$work/out")"
  judge
}

compare_scenes() {
  section 22 'Hashes on every tick'
  say '| Scene | Avoidance | Ticks | Subject against reference |' '|---|---|---|---|'
  for scene in "$bundle"/scenes/*.json; do rows "scene ${scene##*/}" 30 compare "$scene"; done
}

sanitize() {
  section 36 compute-sanitizer
  if ! command -v compute-sanitizer >/dev/null; then
    say 'Not run: this host has no compute-sanitizer.'
    return
  fi
  if [ "$backend" = cpu ]; then
    say 'Not run: this host has it, but a rehearsal launches no kernels.'
    return
  fi
  # The last two have floors and flyers.
  set --
  for scene in stacked-spawn keep three-sizes over-and-under escort; do set -- "$@" "$bundle/scenes/$scene.json"; done
  tools_left=4
  for tool in memcheck racecheck initcheck synccheck; do
    attempt "compute-sanitizer $tool" $(($(seconds_left) / tools_left)) \
      compute-sanitizer --tool "$tool" --error-exitcode 9 --print-limit 5 \
      "$check" --backend "$backend" compare --ticks 8 "$@"
    tools_left=$((tools_left - 1))
    cat "$work/out" >>"$work/err"
    if grep -q 'Device not supported' "$work/err"; then
      say "- $tool and the rest: not run, as compute-sanitizer does not support this device" '' "$(quote "$work/err")"
      return
    fi
    # The tool can exit with 0 though the program died. A whole run prints two rows for each scene.
    if [ "$status" -eq 0 ] && [ "$(grep -c '| equal' "$work/out")" -ne $((2 * $#)) ]; then status=2; fi
    case $status in
      0) say "- $tool: clean" ;;
      124) say "- $tool: did not finish; see the top" ;;
      *) say "- $tool: **FAILED**; its output is at the top" ;;
    esac
    judge
  done
}

time_fields() {
  section 41 'Batches of 1024 x 1024 fields'
  say '| Fields | Cells reached | Subject ms | Subject ms per field | Reference ms | Costs and headings |' \
    '|---|---|---|---|---|---|'
  for count in 1 8 64; do rows "batch of $count fields" 60 fields --count "$count"; done
}

time_workloads() {
  section 68 'Games, with a frame of every column'
  say '| Workload | Agents | Subject ms | Of which the frame | Of which the host | p99 of the tick | Reference ms | Times faster | Hashes |' \
    '|---|---|---|---|---|---|---|---|---|'
  for workload in two-streams siege horde battle plaza city churn; do
    rows "$workload" $(($(seconds_left) / 2)) workload "$workload" --agents "$large"
  done
}

time_server() {
  section 80 'Steps through gRPC on loopback, with every column'
  say '| Worlds | Subject p50 ms | p99 | CPU p50 ms | p99 | Hashes |' '|---|---|---|---|---|---|'
  attempt 'the server' 120 "$bundle/bin/droveway-load" steps --large "$large" --matches 64 --agents 1000 --ticks 100 \
    --checkpoint-ticks 40 "--serve=--backend=$backend"
  cat "$work/out" >>"$work/body"
  judge
}

time_ticks() {
  section 98 'Two streams'
  say '| Agents | Avoidance | Back end | First tick ms | Timed ticks | p50 ms | p99 ms | M agent-steps/s | Mean ms per stage | Hashes |' \
    '|---|---|---|---|---|---|---|---|---|---|'
  # Each run aims for a share of what is left: 4M agents get the most, and one share is kept for overruns.
  for run in 10000:9 100000:7 1000000:6 4000000:3; do
    agents=${run%:*} shares=${run#*:}
    for mode in '' --plain-orca; do
      aim=$(($(seconds_left) / shares))
      rows "$agents agents${mode:+ in plain ORCA}" $((3 * aim)) ticks --agents "$agents" --seconds "$aim" ${mode:+"$mode"}
      shares=$((shares - 1))
    done
  done
}

describe_host
run_program
compare_scenes
sanitize
time_fields
time_workloads
time_server
time_ticks
finish
