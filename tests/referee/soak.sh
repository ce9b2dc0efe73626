#!/usr/bin/env bash
# Repeats the table of verdicts and the clean-up tests with a busy loop for each core: soak.sh [RUNS]
# Every game in them fails if it leaves a process.
set -euo pipefail
cd "$(dirname "$0")/../.."
runs=${1:-50}

# shellcheck source=tests/referee/home.bash
source tests/referee/home.bash
make_test_home
loops=()
trap 'kill "${loops[@]}"; rm -rf "$TEST_HOME"' EXIT
for _ in $(seq "$(nproc)"); do
    # It ends with this script, even one that is killed.
    (while kill -0 $$ 2>/dev/null; do :; done) &
    loops+=($!)
done

for run in $(seq "$runs"); do
    if ! output=$("$TEST_HOME/tests" --test-threads 16 verdicts:: cleanup:: 2>&1); then
        echo "$output"
        echo "run $run failed" >&2
        exit 1
    fi
    echo "run $run: $(grep '^test result' <<<"$output")"
done
