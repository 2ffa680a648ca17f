#!/usr/bin/env bash
# usage: expect_failure.sh TEXT COMMAND...
# Passes if the command both fails and prints the text. CTest alone can ask for only one of the two.
set -uo pipefail

output=$("${@:2}" 2>&1)
status=$?
echo "$output"
((status != 0)) && [[ $output == *"$1"* ]]
