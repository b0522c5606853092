#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source judge.sh

cgroup=/sys/fs/cgroup/sleeper

# sleeper NAME [MODE]
sleeper() {
	judge "$1" -n 4000 -e cpu-clock:u cases/sleeper.c \
		sh -c "echo 0 >$cgroup/cgroup.procs && exec ./sleeper $cgroup/memory.reclaim ${2:-}"
}

leaves_nothing() {
	sleep 3
	echo 64M 2>/dev/null >"$cgroup/memory.reclaim"
	sleep 3
	grep -x 'active_anon 0' "$cgroup/memory.stat" && grep -x 'inactive_anon 0' "$cgroup/memory.stat"
}

dd if=/dev/zero of=/lab/swap bs=1M count=16 status=none
chmod 600 /lab/swap
busybox mkswap /lab/swap >/dev/null
busybox swapon /lab/swap
# Read-ahead for another page would bring the outer frames back too.
echo 0 >/proc/sys/vm/page-cluster
echo +memory >/sys/fs/cgroup/cgroup.subtree_control
mkdir "$cgroup"

ktap_print_header
sleeper "stacks stay whole under constant reclaim"
check "a process that has ended leaves no page behind" leaves_nothing
sleeper "a page is held for a minute, and no longer" rest
ktap_done
