# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
set -e

# Reading from the disk brings interrupts, and those bring softirqs.
work='find /usr -type f | head -n 400 | xargs sha256sum
	tar -c /usr/bin | wc -c
	dd if=/dev/urandom of=/tmp/random bs=4k count=1000
	for i in 1 2 3 4 5 6 7 8 9 10; do ls -l /proc/self/; done'

# record NAME OPTION...
record() {
	sync
	echo 1 >/proc/sys/vm/drop_caches
	perf record -q -g --kernel-callchains -o /tmp/perf.data "${@:2}" -- sh -c "$work" &>/dev/null
	# Only the dump keeps the markers.
	perf script -i /tmp/perf.data -D | grep -E '^\.{5} +[0-9]+: ' >"/lab/out/$1"
}

record clock -e cpu-clock:k -F 1000
# The PMU also interrupts code that runs with interrupts disabled.
record cycles -a -e cycles:k -c 200003
record interrupts -a -e irq:irq_handler_entry
record softirqs -a -e irq:softirq_entry

# probe FUNCTION STEP END: set the group of kprobes FUNCTION, wherever one can be set
probe() {
	local offset
	for ((offset = 8; offset < $3; offset += $2)); do
		echo "p:$1/at$offset $1+$offset" >>/sys/kernel/tracing/kprobe_events || :
	done 2>/dev/null
}

probe vfs_read 4 600
work='dd if=/dev/zero of=/dev/null count=20'
record kprobes -e 'vfs_read:*'

# Most of those probes are optimised, and so their handlers can be interrupted.
echo 1 >/sys/kernel/tracing/events/vfs_read/enable
work='dd if=/dev/zero of=/dev/null count=500'
record detours -e cpu-clock:k -F 3001
echo 0 >/sys/kernel/tracing/events/vfs_read/enable

# The entropy pool's hash is over a thousand instructions without a call. No clock can interrupt it.
# It also keeps data in the link register, from its prologue on.
probe blake2s_compress_generic 4 128
probe blake2s_compress_generic 60 4000
work='dd if=/dev/zero of=/dev/urandom count=1'
record unrolled -e 'blake2s_compress_generic:*'

busybox insmod /opt/modules/lab_chains.ko
parameters=/sys/module/lab_chains/parameters

# Only a fixed period and a whole CPU keep the PMU running.
work="cat $parameters/skid; dd if=/dev/zero of=/dev/null count=50000"
record skid -a -e cycles:k -c 500009
perf script -i /tmp/perf.data -G -F ip,sym >/lab/out/sampled

work="cat $parameters/spin"
record small -e cpu-clock:k -F 3001
perf script -i /tmp/perf.data -F ip,sym | awk -v RS= '
	{ for (i = 2; i <= NF; i += 2) printf "%s ", $i; print "" }' >/lab/out/small
