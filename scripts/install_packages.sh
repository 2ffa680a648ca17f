#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing.
# An argument is a set (build, test, browser, sanitize, package or lint) or the name of one package.
set -euo pipefail

wanted=()
for name in "$@"; do
  case $name in
    build)
      wanted+=(cmake ninja-build g++ ccache libgrpc++-dev protobuf-compiler-grpc protobuf-compiler libprotobuf-dev
        libtbb-dev libcli11-dev libspdlog-dev libfmt-dev libxxhash-dev libzstd-dev libpng-dev zlib1g-dev
        nlohmann-json3-dev libssl-dev prometheus-cpp-dev libcpp-httplib-dev pkgconf librecast-dev libtinygltf-dev
        libpugixml-dev libtomlplusplus-dev grpc-proto)
      ;;
    test)
      wanted+=(libgtest-dev libgmock-dev libboost-context-dev patchelf openssl haproxy python3-venv)
      ;;
    browser)
      # Ubuntu has Chromium only as a snap. Without one, the replay page's tests skip.
      if grep --quiet --no-messages --line-regexp ID=debian /etc/os-release ||
        [[ $(apt-cache show chromium 2>/dev/null) == Package:* ]]; then
        wanted+=(chromium)
      fi
      ;;
    # Clang instruments code in half the time that g++ takes. llvm-22 names the lines of a report.
    sanitize) wanted+=(clang-22 libclang-rt-22-dev llvm-22) ;;
    package) wanted+=(dpkg-dev file git) ;;
    lint) wanted+=(git python3 shellcheck) ;;
    *) wanted+=("$name") ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt. Going on as if it had the equivalents of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
    missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if (($(id -u) != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi
echo "Installing with apt: ${missing[*]}" >&2
# One broken source fails the update, though the others may well have what we need.
"${apt[@]}" update >&2 || true
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
