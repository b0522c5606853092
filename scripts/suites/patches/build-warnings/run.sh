# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2154,SC2317
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

run_sparse() {
	configure
	resumable "$obj" make_wanted "$1" "$2/built" C=2 CHECK="$(linters)/sparse" >"$2/log" 2>&1 ||
		{ cat "$2/log" && false; }
	# Kbuild carries on without a sparse that it finds too old.
	sed 's/o$/c/' "$2/built" | while read -r file; do grep -Fx "  CHECK   $file" "$2/log"; done
}

# findings ARCH TREE: what sparse says of the edited files, without line numbers
findings() {
	local objects dir
	load_config "$1"
	objects=$(kernel_files stock "$TIP" --diff-filter=M | object_names)
	dir=$(kernel_result "$1" "$2")/sparse-$(digest "$objects" </dev/null)
	cached "$dir" "running sparse for $1" in_tree "$2" run_sparse "$objects"
	sed -nE "s|$src/||; s/:[0-9]+:[0-9]+: (warning|error):/:/p" "$dir/log" | sort
}

sparse_finds_nothing_new() {
	{
		findings "$1" stock
		# Stock compiles these files only for x86-64.
		[[ $1 == x86_64 ]] || (findings x86_64 stock) | sed -n '\|^kernel/unwind/|p'
	} | sort >stock.findings
	findings "$1" "$TIP" >tip.findings
	echo "$(wc -l <stock.findings) findings in stock, $(wc -l <tip.findings) with the series"
	! comm -13 {stock,tip}.findings | grep .
}

for config in "${ALL_ARCHES[@]}"; do
	must "$config: W=1 finds nothing" kernel_result "$config" "$TIP"
	must "$config: sparse finds nothing new" sparse_finds_nothing_new "$config"
done
ktap_done
