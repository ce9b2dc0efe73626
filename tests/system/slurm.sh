#!/usr/bin/env bash
# Plays tournaments on a real Slurm cluster of one node, which lives in a temporary folder and listens on
# loopback only. An argument picks the tests whose names start with it.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/system/packages.bash

need_packages slurmctld slurmd slurm-client munge
PATH=$PATH:/usr/sbin
"${CARGO:-cargo}" test --locked --test tournament --no-run

cluster=$(mktemp -d)
daemons=()
export SLURM_CONF=$cluster/slurm.conf KALAH_TEST_CLUSTER=1

is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
has_no_jobs() { [[ -z $(squeue --noheader) ]]; }

# patiently COMMAND...: tries for a minute.
patiently() {
    local deadline=$((SECONDS + 60))
    until "$@" 2>/dev/null; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

stop() {
    local status=$?
    ((status == 0)) || tail -n 20 "$cluster"/*.log >&2 || true
    if ((${#daemons[@]})); then
        if scancel --partition=test 2>/dev/null; then patiently has_no_jobs || true; fi
        kill "${daemons[@]}" 2>/dev/null || true
        wait
    fi
    rm -rf "$cluster"
}
trap stop EXIT

# Below the range from which the kernel hands out ports.
port=$((20000 + $$ % 5000 * 2))
mkdir "$cluster/state" "$cluster/spool"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=4
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=40000
PartitionName=test Nodes=localhost Default=YES MaxTime=60
CONF

mungekey --create --keyfile="$cluster/munge.key"
munged --foreground --force --key-file="$cluster/munge.key" --socket="$cluster/munge.socket" \
    --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed" >"$cluster/munged.log" 2>&1 &
daemons+=($!)
patiently test -S "$cluster/munge.socket"
slurmctld -D >"$cluster/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$cluster/slurmd.log" 2>&1 &
daemons+=($!)
patiently is_idle

"${CARGO:-cargo}" test --locked --test tournament -- --ignored "slurm::${1:-}"
