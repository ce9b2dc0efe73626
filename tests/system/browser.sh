#!/usr/bin/env bash
# Plays games through the page of `referee serve` on loopback: every test in headless Chromium, and those whose name
# ends in [both] in Firefox too. Arguments go to `node --test`.
# REFEREE, CHROMIUM and FIREFOX name other binaries; SCREENSHOTS names a folder for pictures of the page.
set -euo pipefail
cd "$(dirname "$0")/../.."

source tests/web/node.bash
[[ -n ${CHROMIUM:-} ]] || need_packages chromium fonts-dejavu-core
[[ -n ${FIREFOX:-} ]] || need_packages firefox-esr
need_packages nginx
CHROMIUM=${CHROMIUM:-$(command -v chromium)}
FIREFOX=${FIREFOX:-$(command -v firefox-esr)}
"${CARGO:-cargo}" build --locked --bins
export CHROMIUM FIREFOX REFEREE=${REFEREE:-$(realpath "${CARGO_TARGET_DIR:-target}/debug/referee")}
node --test --test-concurrency=1 --test-reporter=spec "$@" tests/web/browser/*.test.js
BROWSER_KIND=firefox node --test --test-reporter=spec --test-name-pattern='\[both\]$' "$@" tests/web/browser/firefox.js
