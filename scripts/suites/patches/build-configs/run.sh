# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2154,SC2317
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

everything_is_compiled() {
	local dir
	load_config "$1"
	dir=$(kernel_result "$1" "$TIP")
	# The look-ahead is for the other architectures.
	diff <(kernel_files stock "$TIP" | grep -vE 'look_ahead|/leg/' | object_names | xargs -n 1) \
		<(sort -u "$dir/built")
}

links() {
	local here full stock more=()
	# It stands in for the system call that goes.
	[[ $1 != *+no-perf ]] || more=(kernel/sys_ni.c)
	here=$(kernel_result "$1" "$TIP" "${more[@]}")
	full=$(kernel_result "${1%+*}" "$TIP")
	stock=$(kernel_result "${1%+*}" stock)
	resolves "$here" "$full" "$stock"
	echo "$(wc -l <"$here/built") objects"
}

# sections RESULT OBJECT...: their bytes and relocations, each line after its section's name.
# The compiler's order of the sections, and its numbers for switch tables, do not count.
sections() {
	(cd "$1" && x86_64-linux-gnu-objdump -sr "${@:2}") | awk '
		/^(Contents of section|RELOCATION RECORDS FOR) / {
			name = $NF
			gsub(/^\[|\]?:$/, "", name)
		}
		/file format/ { name = $1 }
		NF { $0 = name " " $0; gsub(/CSWTCH\.[0-9]+/, "CSWTCH"); print }' | sort
}

# Prints the stock tree with the fixes that are meant for x86-64 too.
fixed_stock() {
	local -x GIT_INDEX_FILE=$PWD/index
	kgit read-tree stock
	kgit log -p --reverse --format= -E \
		--grep='^Topic: (group-hotplug|callchain-markers|deferred-fixes|overdue-tick)$' "stock..$TIP" |
		kgit apply --cached
	kgit write-tree
}

# This configuration has no line numbers in its bug table.
x86_is_unchanged() {
	local stock tip objects
	stock=$(fixed_stock)
	stock=$(kernel_result x86_64+no-branch "$stock")
	tip=$(kernel_result x86_64+no-branch "$TIP")
	mapfile -t objects <"$stock/built"
	sections "$stock" "${objects[@]}" >stock.sections
	sections "$tip" "${objects[@]}" >tip.sections
	echo "$(grep -c ' Contents of' stock.sections) functions and variables in ${objects[*]}"
	{ diff {stock,tip}.sections || :; } | awk '/^[<>]/ { print $2 }' | sort -u >differences
	grep '^[^#]' x86-differences | sort | diff - differences
}

for config in "${ARCHES[@]}"; do
	must "$config: every touched file is compiled" everything_is_compiled "$config"
done
for each in "${ALL_ARCHES[@]}"; do
	for variation in '' $COMMON_CHANGES ${ARCH_CHANGES[$each]:-}; do
		config=$each${variation:++$variation}
		must "$config builds and links" links "$config"
	done
done
must "x86_64+no-branch: the code differs from stock's only where that is explained" x86_is_unchanged
ktap_done
