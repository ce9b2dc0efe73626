#!/usr/bin/env bash
# Plays a tournament in the sandbox, and opens reports in Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/system/packages.bash

need_packages bubblewrap chromium
"${CARGO:-cargo}" test --release --locked --test tournament -- --ignored --skip slurm::
