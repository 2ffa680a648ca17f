#!/usr/bin/env bash
# usage: check_layers.sh PAGE ROOT
# Holds the sources under ROOT to the table of layers in PAGE. A file belongs to the row with the longest path that
# its own starts with, where `a/*` is only the files right in a/. It may include its own row and those below. The
# libraries in a row's last cell may be included only by the rows that name them.
set -euo pipefail
page=$1
cd "$2"

find clients host kernels service -type f \( -name '*.h' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh' \) 2>/dev/null |
  awk -F'|' '
    function row_of(path,    row, best, prefix, is_flat) {
      for (row = 1; row <= rows; ++row) {
        prefix = paths[row]
        is_flat = sub(/\*$/, "", prefix)
        if (index(path, prefix) != 1 || (is_flat && index(substr(path, length(prefix) + 1), "/"))) continue
        if (!best || length(paths[row]) > length(paths[best])) best = row
      }
      return best
    }
    function name(row,    text) { text = paths[row]; sub(/\/\*?$/, "", text); return text }
    function refuse(message) { print message; failed = 1 }

    FNR == NR {
      if (/^#/) in_layout = /^## Layout/
      if (!in_layout || $2 !~ /^ `.*` $/) next
      split($2, words, "`")
      paths[++rows] = words[2]
      for (at = split($4, words, "`") - 1; at > 1; at -= 2) libraries[words[at]] = allowed[rows, words[at]] = 1
      next
    }
    {
      file = $0
      own = row_of(file)
      if (!own) { refuse(file ": it is in no layer"); next }
      while ((getline line < file) > 0) {
        if (line !~ /^#include/) continue
        split(line, words, /["<>]/)
        other = row_of(words[2])
        if (other && other < own) refuse(file ": " name(own) " may not include " name(other))
        for (library in libraries) {
          if (index(words[2], library) == 1 && !allowed[own, library]) refuse(file ": " name(own) " may not include " library)
        }
      }
      close(file)
      ++files
    }
    END { exit failed || !files }
  ' "$page" -
