# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpacking the tarball and running it, as on a machine that has only bash and coreutils.

TOP="/lab/work/my files/machine-check"
REPORTS="/lab/work/my files/reports"
BARE=/lab/work/bare
through=()
# The suite's log shows what the check prints as it goes, in case the guest hangs.
exec 7>&2

unpack() {
	install -d -m 777 "$REPORTS" "$BARE" && tar -C "${TOP%/*}" -xzf machine-check-*.tar.gz &&
		ln -s /usr/bin/{cat,date,dirname,realpath,sort,stat,sync,tr,uname,uniq} "$BARE"
}

# state: all that a run must leave as it was. Some sysctls count things, or cannot be read.
state() {
	grep -rs . /proc/sys/{kernel,vm} --exclude-dir={random,pty,keys} \
		--exclude={ns_last_pid,stat_refresh,perf_sw_branch_refused}
	grep -s . /sys/devices/system/cpu/{online,cpu*/hotplug/state} /proc/self/mounts \
		/sys/kernel/debug/s390/cpum_sf_model/{delay_alerts,hold_alerts,inject} /sys/kernel/tracing/*probe_events
	find /tmp /run /root /dev/shm /sys/kernel/tracing/instances "$TOP" -printf '%p %s\n' | sort
	# The programs that are running, other than this suite's
	find /proc/[0-9]*/exe -printf '%l\n' 2>/dev/null | grep -E 'machine-check|sleep|_test' || :
}

# start OPTION...: becomes the check, with $REPORTS empty and as its directory
start() {
	rm -f "$REPORTS"/*
	cd "$REPORTS" && exec "${through[@]}" env PATH=$BARE "$TOP/machine-check" "$@"
}

# ended STATUS FOUND: that is how it ended, and the machine is as it was
ended() {
	((($1) == $2)) || { echo "exit status $2, and not $1:"; tail -n 40 said; return 1; }
	state | diff before -
}

# gives STATUS OPTION...: run the check, and leave what it printed in "said"
gives() {
	state >before
	(start "${@:2}") 2>&1 | tee said >&7
	ended "$1" "${PIPESTATUS[0]}"
}

# says REGEX: the check printed such a line
says() {
	grep -E -m 1 -- "$1" said || { echo "not said: $1"; tail -n 40 said; false; }
}

# reports REGEX...: there is one report, with a line for each
reports() {
	local regex files=("$REPORTS"/*)
	((${#files[@]} == 1)) || { echo "not one file: ${files[*]}"; return 1; }
	for regex; do
		grep -E -m 1 -- "$regex" "${files[0]}" || { echo "not reported: $regex"; return 1; }
	done
}

no_report() {
	[[ ! $(ls -A "$REPORTS") ]]
}
