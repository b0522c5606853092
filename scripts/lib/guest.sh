# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # scripts/lab sets the options
# One boot: the guest's disk, QEMU's command line, and the verdict.

GUEST_FAILED=124
KERNEL_TROUBLE='WARNING:|BUG:|Oops|Kernel panic|Call Trace:|rcu: INFO:|Unable to handle kernel'
# Not the kernel's fault: pseries boots here without the firmware that formats it.
BLANK_NVRAM='WARNING: nvram corruption detected'

BOOT_ARGS="root=PARTUUID=$ROOT_DISK_ID-01 rw rootwait oops=panic panic_on_warn=1 panic=-1"
# QEMU does not speculate, and powerpc's fallback cache flushes would swamp every kernel entry.
BOOT_ARGS+=" mitigations=off"
# shellcheck disable=SC2016 # the guest expands it
FIRST_COMMAND='while :; do for disk in /dev/vd?; do '\
'/bin/busybox mount -t ext2 $disk /lab 2>/dev/null && exec /lab/init; done; done'

ktap_helpers() {
	local path=tools/testing/selftests/kselftest/ktap_helpers.sh
	if [[ $tree && -e $tree/$path ]]; then echo "$tree/$path"; else echo "$(newest_tree)/$path"; fi
}

# make_disk CMD...: everything this run adds to the root image, which mounts as /lab
make_disk() {
	local stage=$run/stage name
	mkdir -p "$stage"/{opt,work,out}
	cp "$TOP"/scripts/guest/* "$(ktap_helpers)" "$stage"
	for name in "${parts[@]}"; do
		get_part "$name" "$stage/opt/$name"
	done
	for name in "${inputs[@]}"; do
		copy_input "$name" "$stage/work"
	done
	echo "$version" >"$stage/version"
	(($# == 0)) || printf '%q ' exec -- "$@" >"$stage/command"
	mke2fs -q -t ext2 -b 4096 -d "$stage" "$run/lab.img" \
		$(($(du -sm --apparent-size "$stage" | cut -f1) + 2048))M >/dev/null
	rm -rf "$stage"
}

add_port() {
	qemu_args+=(-chardev "file,id=$1,path=$run/$1" -device "virtserialport,chardev=$1,name=$1")
}

add_disk() {
	qemu_args+=(-drive "if=none,id=$1,format=raw,cache=unsafe,$2"
		-device "virtio-blk-$VIRTIO,drive=$1")
}

# quicken_kernel IMAGE: make an s390x kernel's interrupts and system calls much faster under QEMU
#
# Without facility 193, which QEMU lacks, the kernel returns from each of them by a branch to an
# LPSWE in the lowcore. QEMU has to translate that anew after every interrupt. This puts the LPSWE
# in place of the branch, as a machine with that facility has an LPSWEY.
quicken_kernel() {
	# "b 0x400; nopr" becomes "lpswe 0x290; nopr". A compressed kernel stays as it is.
	perl -0777 -pi -e 's/\x47\xf0\x04\x00\x07\x00/\xb2\xb2\x02\x90\x07\x00/g' "$1"
}

# qemu_command CONSOLE-CHARDEV: sets the array $qemu_args
qemu_command() {
	local port root machine=(-accel tcg -M "$MACHINE$TCG_OPTIONS" -cpu "${cpu:-$CPU}") boot_args
	[[ ! $kvm ]] || machine=(-accel kvm -M "$MACHINE" -cpu "${cpu:-host}")
	# Only the guest that installs packages changes its root disk for good.
	root=file=${lasting_root:-$(root_image),snapshot=on}
	boot_args="console=$CONSOLE $BOOT_ARGS $(wanted_boot_args) $append"
	qemu_args=(-nodefaults -display none -no-reboot "${machine[@]}"
		-smp "$cpus" -m "$memory" -kernel "${image:-$run/kernel/image}"
		-append "$boot_args init=/bin/sh -- -c \"$FIRST_COMMAND\""
		-chardev "$1,id=console,logfile=$run/console.log"
		-device "virtio-serial-$VIRTIO" -device "$CONSOLE_DEVICE,chardev=console")
	[[ $initrd ]] && qemu_args+=(-initrd "$initrd")
	[[ $icount ]] && qemu_args+=(-icount "shift=$icount_shift,sleep=off")
	add_disk root "$root"
	add_disk lab "file=$run/lab.img"
	for port in stdout stderr results verdict; do
		add_port "$port"
	done
}

guest_failed() {
	[[ -s $run/qemu.log ]] && cat "$run/qemu.log" >&2
	say "$*; the log is $run/console.log"
	exit "$GUEST_FAILED"
}

# judge QEMU-STATUS: ends with the command's status, if the guest stayed healthy
judge() {
	local trouble
	trouble=$(grep -asE "$KERNEL_TROUBLE" "$run/console.log" | grep -avF -m 1 "$BLANK_NVRAM" |
		tr -d '\r') || true
	[[ $trouble ]] && guest_failed "the kernel reported: $trouble"
	(($1 == 124 || $1 == 137)) && guest_failed "the guest hung: no end after $timeout s"
	if (($1 == 1)) && [[ ! -s $run/console.log ]]; then
		cat "$run/qemu.log" >&2
		rm -rf "$run"
		die "QEMU would not start this machine"
	fi
	(($1 == 0)) || guest_failed "QEMU failed with status $1"
	[[ $(<"$run/verdict") =~ ^exit\ ([0-9]+)$ ]] ||
		guest_failed "the guest stopped without its end marker"
	rm -rf "$run"
	exit "${BASH_REMATCH[1]}"
}

make_out_directory() {
	mkdir -p -- "$1" && [[ -w $1 ]] && return
	die "cannot write to the --out directory $1"
}

copy_results() {
	[[ $out && -s $run/verdict ]] || return 0
	tar -C "$out" -xf "$run/results" --no-same-owner --touch --backup=numbered ||
		die "could not copy the results to $out; they are in the tar file $run/results"
}

# boot [CMD...]: with no command, gives a shell. Does not return.
boot() {
	local run emulator qemu_args pid status=0
	require_kvm_to_fit
	[[ ! $out ]] || make_out_directory "$out"
	need mke2fs:e2fsprogs
	find_qemu
	mkdir -p "$CACHE/runs"
	run=$(mktemp -d "$CACHE/runs/$arch.XXXXXX")
	# Only the logs of a run that failed stay.
	# shellcheck disable=SC2064
	trap "kill \$(jobs -p) 2>/dev/null || :; rm -rf '$run'/{lab.img,kernel,stage}
		rmdir '$run' 2>/dev/null || :" EXIT
	[[ $image ]] || get_part kernel "$run/kernel"
	[[ $image || $kvm || ! $quicken || $arch != s390x ]] || quicken_kernel "$run/kernel/image"
	make_disk "$@"
	if (($#)); then
		qemu_command null
		touch "$run"/std{out,err}
		timeout -k 5 "$timeout" "${emulator[@]}" "${qemu_args[@]}" \
			</dev/null >"$run/qemu.log" 2>&1 &
		pid=$!
		tail -c +1 -f -s 0.1 --pid="$pid" "$run/stdout" &
		tail -c +1 -f -s 0.1 --pid="$pid" "$run/stderr" >&2 &
		wait "$pid" || status=$?
		wait
	else
		append="quiet $append"
		qemu_command stdio,signal=off
		"${emulator[@]}" "${qemu_args[@]}" 2>"$run/qemu.log" || status=$?
	fi
	copy_results
	judge "$status"
}
