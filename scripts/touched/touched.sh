# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2034,SC2154 # shared with the lab
# Compiling only what the series touches, at any commit. docs/upstream.md says what for.
#
# Each "*_result" function prints a directory of the cache that is named after the content that
# went in. It holds the objects' symbols, and exists only if they compiled without a warning.

# shellcheck source=../lib/all.sh
source "$TOP/scripts/lib/all.sh"
source "$TOP/scripts/touched/configs.sh"

HERE=$TOP/scripts/touched
version=${LAB_VERSION:-$version}
WORK=$CACHE/touched/$version
src=$WORK/tree
export CCACHE_DIR=$CACHE/touched/ccache CCACHE_MAXSIZE=1G
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime

need ccache:ccache make:make gcc:gcc flex:flex bison:bison bc:bc perl:perl python3:python3 \
	pkg-config:pkg-config rsync:rsync /usr/include/gelf.h:libelf-dev
STOCK=$(stock_tree)
TIP=$(series_commit)

# Where code is the same for every architecture, this one stands for all.
ONE_ARCH=${ARCHES[-1]}

# From here on a failure ends one test, not the suite.
set +eu

strictly() (
	set -eu
	"$@"
)

# must NAME CMD...: one test, which ends at the first command that fails
must() {
	check "$1" strictly "${@:2}"
}

kgit() {
	git -C "$STOCK" "$@"
}

# changed FROM TO [OPTION-OR-PATHSPEC...]
changed() {
	kgit diff-tree -r --name-only "$@"
}

# The files of the kernel proper that matter to $KARCH, among those changed from $1 to $2
kernel_files() {
	changed "$1" "$2" "${@:3}" -- fs include init kernel lib mm arch/Kconfig "arch/$KARCH"
}

# includers TREE DIR... <FILES: the sources that name one of the headers among FILES
includers() {
	local file name
	grep '\.h$' | while read -r file; do
		case $file in
		*/include/asm/* | include/*) name="<${file#*include/}>" ;;
		*) name="[\"</]${file##*/}[\">]" ;;
		esac
		kgit grep -lE "^#\s*include\s.*$name" "$1" -- "${@:2}" | cut -d: -f2
	done || :
}

object_names() {
	sed -n 's/\.[cS]$/.o/p' | sort -u | xargs
}

# content TREE WORD... <FILES: a name for these files in TREE, and for all that lies beneath
content() {
	{
		xargs -r git -C "$STOCK" ls-tree "$1" --
		kgit rev-parse stock
		cat "$HERE"/*.mk
	} | digest "${@:2}"
}

# in_tree TREE CMD...: run CMD while $src holds TREE
in_tree() {
	cached "$src" "checking out Linux $version (touched)" add_worktree "$STOCK"
	locked "touched-$version" switch_and_run "$@"
}

# git checkout would look at each of the kernel's files, which takes longer than most builds here.
switch_and_run() {
	local paths=$src/.lab-paths new=$src/.lab-new path
	changed stock "$1" >>"$paths"
	sort -u -o "$paths" "$paths"
	rm -rf "$new" "$new.index"
	mkdir "$new"
	xargs -r git -C "$STOCK" ls-tree "$1" -- <"$paths" |
		GIT_INDEX_FILE=$new.index kgit update-index --index-info
	GIT_INDEX_FILE=$new.index kgit checkout-index -a --prefix="$new/"
	while read -r path; do
		[[ -e $new/$path || ! -e $src/$path ]] || rm "$src/$path"
	done <"$paths"
	rsync -rcp "$new/" "$src"
	"${@:2}"
}

# keep_objects DIR: copy the objects that DIR/built names from $obj, and list their symbols
keep_objects() {
	(cd "$obj" && xargs -r cp --parents -t "$1" <"$1/built")
	(cd "$1" && xargs -r "${cross}nm" -gPA <built >symbols)
}

# make_wanted OBJECTS LIST [ARG...]
make_wanted() {
	# Stock 6.1 declares arch_task_cache_init() in no header, so it fails W=1 in this file too.
	local as_stock=()
	[[ $version != 6.1 ]] ||
		as_stock=(CFLAGS_fork.o="-Wno-missing-prototypes -Wno-missing-declarations")
	: >"$2"
	MAKEFILES=$HERE/kernel.mk KERNEL=$src WANTED=$1 BUILT=$2 \
		kmake "${toolchain[@]}" --no-print-directory -k W=1 KCFLAGS="-Werror $cflags" \
		cmd_checkdoc= "${as_stock[@]}" "${@:3}" wanted
}

configure() {
	local state
	mkdir -p "$obj"
	config_options >"$obj/.lab.config"
	state=$(cd "$src" && changed stock "$TIP" -- '*Kconfig*' |
		xargs cat "$obj/.lab.config" | digest)
	[[ $state == "$(cat "$obj/.lab-configured" 2>/dev/null)" ]] && return
	rm -f "$obj/.lab-configured"
	kmake "${toolchain[@]}" KCONFIG_ALLCONFIG="$obj/.lab.config" allnoconfig
	change_was_taken
	echo "$state" >"$obj/.lab-configured"
}

compile_kernel_objects() {
	configure
	resumable "$obj" make_wanted "$1" "$2/built"
	keep_objects "$2"
}

# kernel_result CONFIG TREE [FILE...]: every object that the series touches, and the FILEs' too
kernel_result() {
	local objects dir
	load_config "$1"
	objects=$({ kernel_files stock "$TIP"; printf '%s\n' "${@:3}"; } | object_names)
	dir=$WORK/results/$1-$(kernel_files stock "$2" | content "$2" "$objects" \
		"$(config_options)" "$(${toolchain[1]#CC=ccache} --version)")
	cached "$dir" "compiling for $1" in_tree "$2" compile_kernel_objects "$objects"
	echo "$dir"
}

compile_perf_objects() {
	# To 6.1, BUILD_BPF_SKEL means yes whatever its value.
	local skeletons=(BUILD_BPF_SKEL=0)
	[[ $version != 6.1 ]] || skeletons=()
	mkdir -p "$obj/include"
	ln -sfn /usr/include/opencsd "$obj/include/opencsd"
	: >"$3/built"
	# FIXDEP is the backports' FIXDEP_BUILT. As an argument it would override a path in 7.3.
	FIXDEP=1 WANTED=$1 BUILT=$3/built resumable "$obj" \
		cross_make -C "$src/tools/perf" -f Makefile.perf -f "$HERE/perf.mk" O="$obj" \
		ARCH="$KARCH" "${toolchain[@]}" FIXDEP_BUILT=1 \
		FEATURES_DUMP="$HERE/perf-features.mk" CORESIGHT=1 CSINCLUDES="$obj/include" \
		NO_RUST=1 NO_LIBPYTHON=1 NO_JEVENTS=1 NO_LIBLLVM=1 NO_SLANG=1 NO_LIBBPF=1 \
		NO_JVMTI=1 NO_SHELLCHECK=1 "${skeletons[@]}" WERROR=1 \
		EXTRA_CFLAGS="-g0 $2" wanted
	keep_objects "$3"
}

# perf_result ARCH TREE [FILE...]
perf_result() {
	local objects dir
	need /usr/include/opencsd:libopencsd-dev
	load_user_config "$1"
	obj=$WORK/perf-$1
	objects=$({ changed stock "$TIP" tools/perf; printf '%s\n' "${@:3}"; } |
		sed 's|^tools/perf/||' | object_names)
	dir=$WORK/results/perf-$1-$(changed stock "$2" -- 'tools/perf/*'{.c,.h,Build} |
		content "$2" "$objects")
	cached "$dir" "compiling perf for $1" in_tree "$2" compile_perf_objects "$objects" -O0
	echo "$dir"
}

compile_libbpf() {
	mkdir -p "$obj"
	resumable "$obj" cross_make -C "$src/tools/lib/bpf" OUTPUT="$obj/" ARCH="$KARCH" \
		"${toolchain[@]}" EXTRA_CFLAGS=-O0 "$obj/libbpf.a"
	"${user_cross}gcc" -o "$obj/linked" -x c - -x none \
		-Wl,--whole-archive "$obj/libbpf.a" -Wl,--no-whole-archive -lelf -lz \
		<<<'int main() {}'
}

# libbpf_builds ARCH TREE: the whole library, linked
libbpf_builds() {
	load_user_config "$1"
	obj=$WORK/libbpf-$1
	cached "$WORK/results/libbpf-$1-$(content "$2" <<<tools/lib/bpf)" "building libbpf for $1" \
		in_tree "$2" compile_libbpf
}

compile_selftests() {
	install_uapi "$2/include"
	make -C "$src/$1" -j"$JOBS" OUTPUT="$2" ARCH="$KARCH" CROSS_COMPILE="$user_cross" \
		KHDR_INCLUDES="-I$2/include" USERCFLAGS=-Werror
	find "$2" -mindepth 1 -delete
}

# selftests_build ARCH TREE DIR: one directory of tests, linked
selftests_build() {
	load_user_config "$1"
	cached "$WORK/results/selftests-$1-$(content "$2" <<<"${3%/*}")" \
		"building ${3##*/} for $1" in_tree "$2" compile_selftests "$3"
}

# selftest_directories FROM TO: those with a Makefile in TO, in which a file differs from FROM
selftest_directories() {
	local top=tools/testing/selftests/perf_events
	changed "$1" "$2" "$top" | cut -d/ -f1-5 | uniq | sed 's|$|/Makefile|' |
		xargs -r git -C "$STOCK" ls-tree --name-only "$2" -- | sed 's|/Makefile$||'
}

# resolves RESULT FULL-RESULT...: fail where a link would. A symbol that touched files define in a
# full result is one that nothing else in the kernel, or in perf, will supply.
resolves() {
	local full=("${@:2}")
	awk -v mine="$1/symbols" '
		FNR == 1 { own = FILENAME == mine && !passes++ }
		!own { if ($3 !~ /[UwvW]/) ours[$2]; next }
		$3 == "U" { used[$2] = $1; next }
		$3 !~ /[wvWV]/ && strong[$2]++ { print $1, "defines", $2, "again"; bad = 1 }
		$3 !~ /[wv]/ { defined[$2] }
		END {
			for (name in used)
				if (name in ours && !(name in defined)) {
					print used[name], "undefined reference to", name
					bad = 1
				}
			exit bad
		}' "$1/symbols" "${full[@]/%//symbols}"
}
