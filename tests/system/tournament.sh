#!/usr/bin/env bash
# Plays a tournament in the sandbox, and opens reports in Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/web/node.bash

need_packages bubblewrap chromium fonts-dejavu-core
command -v javac >/dev/null || need_packages default-jdk-headless
"${CARGO:-cargo}" test --locked --test tournament -- --ignored --skip slurm::
CHROMIUM=$(command -v chromium) REFEREE=$(realpath "${CARGO_TARGET_DIR:-target}/debug/referee") \
    node --test --test-reporter=spec tests/tournament/page.test.js
