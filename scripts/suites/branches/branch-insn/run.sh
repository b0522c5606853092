# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

# What objdump calls the instructions that always branch. On s390, register 0 is no target.
declare -A always=(
	[s390x]='^(j|jg|b|bi|bal|bas|bras|brasl) |^(br|balr|basr) .*%r[1-9][0-9]*$'
	[ppc64le]='^(b|ba|bl|bla|blrl?|bctrl?|btarl?)( |$)|^bcl? +20,'
)

agrees() {
	# Columns: address, bytes, mnemonic and operands. Data in the code starts with a dot.
	awk -F '\t' 'NF > 2 && $3 !~ /^\./ { print $2 "\t" $3 " " $4 }' "$1.txt" | sort -u >instructions
	cut -f 1 instructions | ./driver "$1" >answers || return
	paste instructions answers | awk -F '\t' -v always="${always[$1]}" '
		{ sub(/ +$/, "", $2); bytes = split($1, unused, " "); branch = $2 ~ always }
		$3 != bytes " " branch && wrong++ < 10 { print }
		{ branches += branch }
		END {
			print NR, "instructions,", branches, "always branch,", wrong + 0, "wrong"
			exit wrong || branches < 1000
		}'
}

for arch in s390x ppc64le; do
	check "$arch: the C library, and rarer forms" agrees "$arch"
done
ktap_done
