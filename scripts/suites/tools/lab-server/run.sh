#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

# Debian's PostgreSQL asks for a password from any client that comes over the network.
pgbench_runs() {
	service postgresql start &&
		su postgres -c "psql -c \"alter user postgres password 'lab'\" && pgbench -iq &&
			PGPASSWORD=lab pgbench -h localhost -t 20" | grep 'actually processed: 20/20'
}

swap_works() {
	dd if=/dev/zero of=/lab/swap bs=1M count=16 && chmod 600 /lab/swap && mkswap /lab/swap &&
		swapon /lab/swap && swapoff /lab/swap
}

btf_is_sound() {
	[[ -s /sys/kernel/btf/vmlinux ]] && ! dmesg | grep -E 'BPF: |kfuncs'
}

mitigations_are_on() {
	grep Mitigation /sys/devices/system/cpu/vulnerabilities/* &&
		[[ $(grep -o 'mitigations=[a-z]*' /proc/cmdline | tail -n 1) == mitigations=auto ]]
}

ktap_print_header
check "no service starts by itself" test ! -e /var/lib/postgresql/15/main/postmaster.pid
check "pgbench runs over the loopback" pgbench_runs
check "namespaces" unshare --mount --pid --net --ipc --user --fork true
check "cgroups" grep -w memory /sys/fs/cgroup/cgroup.controllers
check "seccomp" grep Seccomp_filters /proc/self/status
check "swap" swap_works
check "the kernel has huge pages" grep CONFIG_TRANSPARENT_HUGEPAGE=y <(zcat /proc/config.gz)
if [[ $HOSTTYPE == s390x ]] && ! grep -qw edat /proc/cpuinfo; then
	ktap_test_skip "huge pages are in use: this CPU lacks EDAT"
else
	check "huge pages are in use" test -d /sys/kernel/mm/transparent_hugepage
fi
check "BTF that the kernel accepts" btf_is_sound
check "the BPF JIT" grep -x 1 /proc/sys/net/core/bpf_jit_enable
check "the function tracer" grep -w function /sys/kernel/tracing/available_tracers
check "mitigations" mitigations_are_on
ktap_done
