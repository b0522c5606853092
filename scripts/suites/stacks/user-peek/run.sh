# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

address() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' /proc/kallsyms
}

check "the module loads" busybox insmod /opt/modules/lab_peek.ko \
	"peek_at=$(address user_peek)" "find_at=$(address user_text_find)"
for case in $(./cases); do
	check "$case, on disk" ./cases "$case" .
	check "$case, on tmpfs" ./cases "$case" /tmp
done
ktap_done
