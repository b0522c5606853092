# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154,SC2317 # shared with the lab; $1 names a function
# compare.sh series|damage ARCH: compare the CRCs of two trees of $LAB_VERSION

# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

OURS=$TOP/scripts/suites/patches/symbol-crcs
# What docs/backports.md tells a distribution to add to its configuration
SERIES_OPTION=CONFIG_PERF_SW_BRANCH_STACK=y

# result NAME TREE WORD...: prints where the cache keeps this result for that tree
result() {
	echo "$WORK/results/crcs-$1-$arch-$(cat "$OURS"/{compare.sh,crcs.mk,reach.py} |
		digest "$(kernel_files stock "$2" | content "$2")" "$("${cross}gcc" --version)" "${@:3}")"
}

prepare_as_debian() {
	mkdir -p "$obj"
	(cd "$(debian_config)" && merge_options config "${DEBIAN_CONFIGS[@]}" <(echo "$SERIES_OPTION")) \
		>"$obj/.config"
	kmake "${toolchain[0]}" olddefconfig
	grep -qx CONFIG_MODVERSIONS=y "$obj/.config" || die "Debian's configuration lacks MODVERSIONS"
	# As make's variables, these only keep it from building tools that work on objects.
	resumable "$obj" kmake "${toolchain[0]}" CONFIG_DEBUG_INFO_BTF= CONFIG_OBJTOOL= prepare
}

# list_generated DIR: the options, and a sum of each header that the build writes
list_generated() {
	prepare_as_debian
	cd "$obj"
	{
		grep ^CONFIG_ .config
		find include/generated "arch/$KARCH/include/generated" -name '*.h' ! -name autoconf.h \
			-exec sha256sum {} + | awk '{ print $2 "=" $1 }'
	} | sort >"$1/list"
}

generated() {
	local dir
	dir=$(result generated "$1")
	cached "$dir" "configuring Linux $version as Debian does for $arch" in_tree "$1" list_generated
	echo "$dir/list"
}

# changes FROM TO: prints the files and options that differ, and the directories whose flags may
changes() {
	local old new
	old=$(generated "$1")
	new=$(generated "$2")
	sort "$old" "$new" | uniq -u | cut -d= -f1
	changed "$1" "$2" -- ':!tools' ':!Documentation'
	changed "$1" "$2" -G 'flags|FLAGS' -- '*Makefile*' '*Kbuild*' ':!tools' |
		sed -E 's|^scripts/.*|./|; s|^[^/]*$|./|; s|[^/]*$||'
}

list_reached() {
	python3 "$OURS/reach.py" "$KARCH" "$src" "$obj" <<<"$1" >"$2/list"
}

list_crcs() {
	prepare_as_debian
	: >"$2/list"
	MAKEFILES=$OURS/crcs.mk KERNEL=$src WANTED=$1 CRCS=$2/list \
		resumable "$obj" kmake "${toolchain[0]}" CONFIG_OBJTOOL= --no-print-directory crcs
	sort -u -o "$2/list" "$2/list"
}

# crcs TREE OBJECTS: prints a file that has "SYMBOL CRC OBJECT" for each export of these objects
crcs() {
	local dir
	dir=$(result symbols "$1" "$(<"$2")")
	cached "$dir" "computing the CRCs of Linux $version for $arch" in_tree "$1" list_crcs "$2"
	echo "$dir/list"
}

# compare FROM TO: leaves the symbols that differ in the file "differences"
compare() {
	local changes reached old new
	changes=$(changes "$1" "$2")
	reached=$(result reached "$2" "$changes")
	cached "$reached" "finding what the changes reach for $arch" \
		in_tree "$2" list_reached "$changes"
	old=$(crcs "$1" "$reached/list")
	new=$(crcs "$2" "$reached/list")
	[[ -s $old ]] || die "no CRC was computed"
	echo "compared $(wc -l <"$old") symbols of $(cut -d ' ' -f 3 "$old" | sort -u | wc -l) files"
	diff <(cut -d ' ' -f 1,2 "$old") <(cut -d ' ' -f 1,2 "$new") | sed -n '/^[<>]/p' >differences || :
	head -n 20 differences
}

series() {
	compare stock "$TIP"
	grep -qx "$SERIES_OPTION" "$(generated "$TIP")" || die "Kconfig did not take $SERIES_OPTION"
	[[ ! -s differences ]]
}

# with_new_member HEADER STRUCTURE: prints a tree like the series', but for that
with_new_member() {
	local blob
	blob=$(kgit show "$TIP:$1" | sed "/^struct $2 {/a int damage;" | kgit hash-object -w --stdin)
	local -x GIT_INDEX_FILE=$PWD/index
	kgit read-tree "$TIP"
	kgit update-index --cacheinfo "100644,$blob,$1"
	kgit write-tree
}

# Few files read this header, which keeps the test short. None of them is itself changed.
damage() {
	local damaged
	damaged=$(with_new_member include/linux/regset.h user_regset)
	compare "$TIP" "$damaged"
	grep -q '^< regset_get ' differences
	grep -q '^> regset_get ' differences
}

main() {
	load_config "$2"
	obj=$WORK/crcs-$2 variant=debian
	need_config_tools
	"$1"
}

strictly main "$@"
