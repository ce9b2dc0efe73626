#!/usr/bin/env bash
# Marks made-up classes with no option set: the forms that students hand in, and what must not leak or be lost.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/system/packages.bash
source tests/system/packages.bash

need_packages bubblewrap cmake python3 util-linux xz-utils
command -v javac >/dev/null || need_packages default-jdk-headless
command -v 7z >/dev/null || need_packages p7zip-full
"${CARGO:-cargo}" build --locked --bins
python3 -B tests/class/run.py "${CARGO_TARGET_DIR:-target}/debug" "$@"
