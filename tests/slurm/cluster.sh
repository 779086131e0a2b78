# Sourced first by a script that needs Slurm. It starts that script again in its own namespaces,
# beside a one-node cluster that ends with it, and leaves it in an empty folder.
# Needs root, and from Debian: slurmctld slurmd slurm-client slurmdbd munge mariadb-server iproute2

# slurmdbd listens on every interface, so everything runs where there is only loopback.
if [[ -z ${IN_NAMESPACE:-} ]]; then
    IN_NAMESPACE=1 exec unshare --net --mount "$0" "$@"
fi
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cluster=$(mktemp -d)
daemons=()

daemon() {
    "$@" >"$cluster/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

stop_cluster() {
    [[ -z ${workflow:-} ]] || kill -KILL "$workflow" 2>/dev/null || true
    timeout 10 scancel --me 2>/dev/null || true
    for pid in "${daemons[@]}"; do
        kill "$pid" 2>/dev/null && wait "$pid" || true
    done
    umount /etc/slurm || true
    rm -rf "$cluster"
}

wait_until() {
    for _ in $(seq 1000); do
        timeout 10 "$@" >/dev/null 2>&1 && return
        sleep 0.3
    done
    echo "Timed out waiting for: $*" >&2
    tail -n 20 "$cluster"/*.log >&2
    return 1
}

write_configuration() {
    local host munge=$cluster/munge.socket
    host=$(hostname -s)
    cat >/etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
MinJobAge=${MIN_JOB_AGE:-300}
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass=$munge
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
END
    install -m 600 /dev/stdin /etc/slurm/slurmdbd.conf <<END
AuthInfo=socket=$munge
DbdHost=localhost
DbdAddr=127.0.0.1
SlurmUser=root
PidFile=$cluster/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
END
}

start_cluster() {
    ip link set lo up
    # Slurm resolves no address, not even 127.0.0.1, on a host that has only that one.
    ip address add 127.0.0.2/8 dev lo
    mkdir "$cluster"/{etc,state,spool,work}
    # Jobs read /etc/slurm whatever SLURM_CONF says. Only this mount namespace sees the change.
    mount --bind "$cluster/etc" /etc/slurm
    write_configuration

    mungekey --create --keyfile "$cluster/munge.key"
    daemon munged --foreground --force --key-file "$cluster/munge.key" \
        --socket "$cluster/munge.socket" --pid-file "$cluster/munge.pid" \
        --seed-file "$cluster/munge.seed"
    local database=(--no-defaults --user=root --datadir="$cluster/database")
    mariadb-install-db "${database[@]}" --auth-root-authentication-method=normal \
        >"$cluster/database.log" 2>&1
    daemon mariadbd "${database[@]}" --socket="$cluster/mariadb.socket" --bind-address=127.0.0.1
    wait_until mariadb-admin --no-defaults --socket="$cluster/mariadb.socket" ping
    daemon slurmdbd -D
    wait_until sacctmgr show cluster
    daemon slurmctld -D
    daemon slurmd -D
    wait_until sh -c 'sinfo --noheader --format=%t | grep -x idle'
}

trap stop_cluster EXIT
start_cluster
cd "$cluster/work"
