#!/usr/bin/env bash
# The referee's tests that need bubblewrap, user namespaces, perf, a cgroup, ps or Java,
# and its verdicts again under --sandbox.
# Root repeats them all as an ordinary user, for whom the kernel allows less.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/system/packages.bash
source tests/system/packages.bash
# shellcheck source=tests/referee/home.bash
source tests/referee/home.bash

need_packages bubblewrap procps python3 util-linux
command -v javac >/dev/null || need_packages default-jdk-headless

make_test_home
home=$TEST_HOME
cgroup=
trap 'rm -rf "$home"; [[ -z $cgroup ]] || find "$cgroup" -depth -type d -delete' EXIT

# These depend on the machine's set-up, and are named when they cannot run.
skipped=(--skip a_cgroup_)
if (($(</proc/sys/kernel/perf_event_paranoid) > 2)); then
    echo "Not run: the tests of the perf meter, which kernel.perf_event_paranoid forbids." >&2
    skipped+=(--skip task_clock)
fi
if ((EUID != 0)); then
    echo "Not run: the test of running programs as nobody, which needs root." >&2
    skipped+=(--skip as_root_)
fi
own_cgroup=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET || true)$(sed -n 's/^0:://p' /proc/self/cgroup)
if [[ -w $own_cgroup/cgroup.procs ]]; then
    cgroup=$(mktemp -d "$own_cgroup/kalah-test-XXXXXX")
else
    echo "Not run: the test of the cgroup meter, since no cgroup is delegated to this user." >&2
fi

# run_all WHICH [COMMAND...]: runs the tests through the command.
run_all() {
    local which=$1
    shift
    "$@" "$home/tests" "$which" "${skipped[@]}"
    "$@" env TEST_SANDBOX=1 "$home/tests" --include-ignored "${skipped[@]}" verdicts:: metering:: cleanup:: from_any_shell
    [[ -z $cgroup ]] || (
        echo "$BASHPID" >"$cgroup/cgroup.procs"
        "$@" "$home/tests" --ignored a_cgroup_
        "$@" env TEST_SANDBOX=1 "$home/tests" --ignored a_cgroup_
    )
}

run_all --ignored
if ((EUID == 0)); then
    # The long searches for bugs do nothing that depends on the user.
    skipped+=(--skip as_root_ --skip mistakes:: --skip search::)
    chown -R nobody "$home" ${cgroup:+"$cgroup"}
    run_all --include-ignored setpriv --reuid nobody --regid nogroup --clear-groups \
        env --chdir "$home" "HOME=$home" PATH=/usr/bin:/bin
fi
