# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2154,SC2317
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

# Each tool reads the files in DIR/files, and may use the rest of DIR.

sphinx() {
	local pages page
	need sphinx-build:python3-sphinx /usr/lib/python3/dist-packages/yaml:python3-yaml
	# kernel-parameters.txt is part of kernel-parameters.rst.
	pages=$(sed 's|^Documentation/||; s/\.txt$/.rst/' "$1/files")
	srctree=$src sphinx-build -q -b html -D kerneldoc_srctree="$src" \
		-D exclude_patterns=netlink \
		-D include_patterns="index.rst,${pages//$'\n'/,}" Documentation "$1/html"
	for page in $pages; do test -s "$1/html/${page%.rst}.html"; done
	rm -r "$1/html"
}

kernel_doc() {
	xargs tools/docs/kernel-doc -none <"$1/files"
}

man_pages() {
	local page
	need asciidoc:asciidoc-base
	while read -r page; do
		/usr/bin/python3 -m asciidoc -f "${page%/*}/asciidoc.conf" --unsafe \
			-b docbook -d manpage -o /dev/null "$page"
	done <"$1/files"
}

run_tool() {
	echo "$2" >"$3/files"
	(cd "$src" && PYTHONDONTWRITEBYTECODE=1 "$1" "$3") 2>&1 | tee "$3/log"
}

# findings TOOL TREE PATHSPEC...: what it says of the touched files, without line numbers
findings() {
	local files dir
	files=$(changed stock "$TIP" -- "${@:3}" |
		xargs git -C "$STOCK" ls-tree --name-only "$2" --)
	dir=$WORK/results/$1-$(content "$2" "$(declare -f "$1")" <<<"$files")
	cached "$dir" "running $1" in_tree "$2" run_tool "$1" "$files"
	sed -E "/^lab: /d; s|$src/||; s/(:|line )[0-9]+//" "$dir/log" | sort
}

# nothing_new TOOL PATHSPEC...
nothing_new() {
	findings "$1" stock "${@:2}" >stock.findings
	findings "$1" "$TIP" "${@:2}" >tip.findings
	echo "$(wc -l <stock.findings) findings in stock, $(wc -l <tip.findings) with the series"
	! comm -13 {stock,tip}.findings | grep .
}

must "Sphinx finds nothing new" nothing_new sphinx Documentation
must "kernel-doc finds nothing new" nothing_new kernel_doc {arch,include,kernel,mm}/\*.{c,h}
must "AsciiDoc finds nothing new in perf's manual" nothing_new man_pages tools/perf/Documentation
ktap_done
