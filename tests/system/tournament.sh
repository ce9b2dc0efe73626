#!/usr/bin/env bash
# Plays a tournament in the sandbox, and opens reports in Chromium and Firefox.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/web/node.bash

need_packages bubblewrap chromium firefox-esr fonts-dejavu-core
command -v javac >/dev/null || need_packages default-jdk-headless
"${CARGO:-cargo}" test --locked --test tournament -- --ignored --skip slurm::
CHROMIUM=$(command -v chromium)
FIREFOX=$(command -v firefox-esr)
REFEREE=$(realpath "${CARGO_TARGET_DIR:-target}/debug/referee")
export CHROMIUM FIREFOX REFEREE
for kind in chromium firefox; do
    BROWSER_KIND=$kind node --test --test-reporter=spec tests/tournament/page.test.js
done
