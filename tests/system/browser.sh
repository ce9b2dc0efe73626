#!/usr/bin/env bash
# Plays games through the page of `referee serve` in headless Chromium, on loopback.
# REFEREE and CHROMIUM name other binaries; SCREENSHOTS names a folder for pictures of the page.
set -euo pipefail
cd "$(dirname "$0")/../.."

source tests/web/node.bash
[[ -n ${CHROMIUM:-} ]] || need_packages chromium fonts-dejavu-core
need_packages nginx
CHROMIUM=${CHROMIUM:-$(command -v chromium)}
export CHROMIUM REFEREE=${REFEREE:-$PWD/bin/referee}
node --test --test-concurrency=1 --test-reporter=spec "$@" tests/web/browser/*.test.js
