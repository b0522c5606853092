# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

address() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' /proc/kallsyms
}

check "the module loads" busybox insmod /opt/modules/lab_peek.ko \
	"peek_at=$(address user_peek)" "find_at=$(address user_text_find)"
for case in $(./cases); do
	# 6.1 needs the mmap lock for a look-up.
	[[ $LAB_VERSION/$case != 6.1/*_while_another_* ]] || continue
	check "$case, on disk" ./cases "$case" .
	check "$case, on tmpfs" ./cases "$case" /tmp
done

# These fire in the interrupt that drops the mmap lock, on a kernel that takes it.
declare -A interrupt_exit=([s390x]=irq/irq_handler_exit [ppc64le]=powerpc/timer_interrupt_exit)
for event in mmap_lock/mmap_lock_released "${interrupt_exit[$(uname -m)]}"; do
	check "stacks taken at $event raise no storm of interrupts" \
		./storm "$(<"/sys/kernel/tracing/events/$event/id")"
done
ktap_done
