# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

is_silent() {
	cat "$1"
	[[ ! -s $1 ]]
}

all_compiled() {
	local file status=0
	while read -r file; do
		grep -qxF "${file%.c}.o" ./*.objects || { echo "Kbuild leaves out $file"; status=1; }
	done < <(cd "$TOP" && find arch kernel -name '*.c')
	return "$status"
}

for log in *.log; do
	check "${log%.log}: W=1 and sparse find nothing" is_silent "$log"
done
check "Kbuild covers every kernel file" all_compiled
ktap_done
