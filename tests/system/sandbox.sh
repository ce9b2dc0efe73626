#!/usr/bin/env bash
# The referee's tests that need bubblewrap, ps or Java, and its verdicts again under --sandbox.
# Root repeats them all as an ordinary user, for whom the kernel allows less.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/system/packages.bash
source tests/system/packages.bash
# shellcheck source=tests/referee/home.bash
source tests/referee/home.bash

need_packages bubblewrap procps util-linux
command -v javac >/dev/null || need_packages default-jdk-headless

make_test_home
home=$TEST_HOME
trap 'rm -rf "$home"' EXIT

"$home/tests" --ignored
TEST_SANDBOX=1 "$home/tests" --include-ignored verdicts:: metering:: cleanup::

if ((EUID == 0)); then
    chown -R nobody "$home"
    as_nobody=(setpriv --reuid nobody --regid nogroup --clear-groups env --chdir "$home" "HOME=$home" PATH=/usr/bin:/bin)
    "${as_nobody[@]}" ./tests --include-ignored
    "${as_nobody[@]}" TEST_SANDBOX=1 ./tests --include-ignored verdicts:: metering:: cleanup::
fi
