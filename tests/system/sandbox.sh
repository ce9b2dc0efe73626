#!/usr/bin/env bash
# The referee's tests that need bubblewrap, ps or Java, and its verdicts again under --sandbox.
# Root repeats them all as an ordinary user, for whom the kernel allows less.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/system/packages.bash
source tests/system/packages.bash

need_packages bubblewrap procps util-linux
command -v javac >/dev/null || need_packages default-jdk-headless

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
chmod 755 "$home"
cp bin/referee "$home/referee"
built=$(cargo test --locked --test referee --no-run --message-format json)
cp "$(sed -n 's/.*"kind":\["test"\].*"executable":"\([^"]*\)".*/\1/p' <<<"$built")" "$home/tests"
chmod 755 "$home/referee" "$home/tests"
export TEST_HOME=$home

"$home/tests" --ignored
TEST_SANDBOX=1 "$home/tests" --include-ignored verdicts:: metering:: cleanup::

if ((EUID == 0)); then
    chown -R nobody "$home"
    as_nobody=(setpriv --reuid nobody --regid nogroup --clear-groups env --chdir "$home" "HOME=$home" PATH=/usr/bin:/bin)
    "${as_nobody[@]}" ./tests --include-ignored
    "${as_nobody[@]}" TEST_SANDBOX=1 ./tests --include-ignored verdicts:: metering:: cleanup::
fi
