# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2031,SC2154 # scripts/lab sets the options
# Running the suites in scripts/suites, and reporting on them. docs/testing.md says how to write one.

# load_suite DIR: read its settings over the defaults. Call it in a subshell.
# shellcheck disable=SC2034,SC2317 # the suites use these
load_suite() {
	SUITE=$1
	arches=("${ARCHES[@]}") versions=() tier=check options=() skips=()
	prepare() { :; }
	finish() { :; }
	# shellcheck source=/dev/null
	source "$SUITE/settings.sh"
	((${#versions[@]})) && return
	versions=("${VERSIONS[@]}")
	[[ ${arches[0]} != host ]] || versions=("${VERSIONS[0]}")
}

# Prints "VERSION ARCH DIR" for each run of the suite that the command line asks for.
list_runs() (
	local named=$2
	load_suite "$1"
	[[ $named || " $tiers " == *" $tier "* ]] || return 0
	[[ " ${versions[*]} " == *" $version "* ]] || return 0
	for arch in "${arches[@]}"; do
		is_covered || continue
		[[ $chosen_arch && $chosen_arch != "$arch" ]] || echo "$version $arch $1"
	done
)

# open_suite RUN
open_suite() {
	local run_version run_arch dir
	read -r run_version run_arch dir <<<"$1"
	version=$run_version arch=$run_arch
	[[ $arch == host ]] || load_arch
	load_suite "$dir"
	variant='' icount='' cpu='' qemu=$DEFAULT_QEMU
	parse_options "${options[@]}"
	local own_variant=$variant emulated=$icount$cpu${qemu#"$DEFAULT_QEMU"}
	parse_options "${user_options[@]}"
	version=$run_version arch=$run_arch
	# A suite that is about one kind of kernel, or needs the emulator, keeps that.
	variant=${own_variant:-$variant}
	[[ ! $emulated && $arch == "$(host_arch)" ]] || kvm=''
}

# The directory for a run's results: ARCH.SUITE, or ARCH-VERSION.SUITE for a backport
results_of() {
	local run_version run_arch dir
	read -r run_version run_arch dir <<<"$1"
	[[ $run_version == "${VERSIONS[0]}" ]] || run_arch+=-$run_version
	echo "$results/$run_arch.${dir##*/}"
}

build_for_suite() (
	open_suite "$@"
	[[ $arch == host ]] || build_all
)

# shellcheck disable=SC2034 # for prepare()
run_suite() (
	local dir=$1 suite_arch
	open_suite "$2"
	suite_arch=$arch
	printf '%s\n' "${skips[@]}" >"$dir/skips"
	cp -R "$SUITE" "$dir/work"
	if [[ $arch == host ]]; then
		CC=gcc
	else
		CC=$(guest_cross)gcc
		SYSROOT=$(sysroot)
	fi
	prepare "$dir/work" >&2
	arch=$suite_arch build=no out=$dir/out
	mkdir "$out"
	if [[ $arch == host ]]; then
		mkdir "$dir/work/.ktap"
		cp "$TOP/scripts/guest/ktap.sh" "$(ktap_helpers)" "$dir/work/.ktap"
		export KTAP_HELPERS=$dir/work/.ktap/ktap.sh LAB_VERSION=$version
		export LAB_ARCHES=${ARCHES[*]} LAB_VERSIONS=${VERSIONS[*]} LAB_VARIANT=$variant
		(cd "$dir/work" && timeout "$timeout" bash run.sh)
	else
		inputs+=("$dir/work/.")
		(boot bash run.sh)
	fi
	finish "$out" >&2
)

# record_run RUN: run the suite, and leave its results in a directory of $results
record_run() {
	local dir start=$SECONDS status
	dir=$(results_of "$1")
	mkdir -p "$dir"
	trap - ERR
	set +e
	(set -e; run_suite "$dir" "$@") >"$dir/ktap" 2>"$dir/log" </dev/null
	status=$?
	set -e
	echo "$status $((SECONDS - start))" >"$dir/status"
	echo "$identity" >"$dir/identity"
	rm -rf "$dir/work"
	say "${dir##*/} ended after $((SECONDS - start)) s"
}

# identify ARG...: a name for this command line, and for the repository's files as they are now
identify() (
	local word words=() inside=${results#"$TOP"/} others=()
	for word; do
		[[ $word == --resume ]] || words+=("$word")
	done
	[[ $inside == /* ]] || others=(":(exclude,literal)$inside")
	cd "$TOP"
	# A tarball has no repository of its own.
	git init -q --bare "$built/files.git"
	# shellcheck disable=SC2185 # find reads its paths
	git --git-dir="$built/files.git" --work-tree=. ls-files -zo --exclude-standard . "${others[@]}" |
		find -files0-from - -maxdepth 0 -type f -exec sha256sum -- {} + | digest "${words[@]}"
)

# A failure is kept too, so that resuming cannot turn a run that failed into one that passed.
is_kept() {
	[[ $resume ]] && grep -qsx "$identity" "$(results_of "$1")/identity"
}

# Prints the directory of every suite, in the order of their names.
all_suites() {
	find "$TOP/scripts/suites" -name settings.sh -printf '%h\n' |
		awk -F/ '{ print $NF, $0 }' | sort | cut -d' ' -f2-
}

# find_suite NAME-OR-DIRECTORY
find_suite() {
	local dir
	if [[ $1 == */* ]]; then
		[[ -e $1/settings.sh ]] || die "no suite '$1': $1/settings.sh does not exist"
		realpath -- "$1"
		return
	fi
	while read -r dir; do
		[[ ${dir##*/} == "$1" ]] && echo "$dir" && return
	done < <(all_suites)
	die "no suite '$1' in $TOP/scripts/suites"
}

# test_suites [NAME-OR-DIRECTORY...]
test_suites() {
	local name dir runs=() run results kunit built identity dirs=()
	need python3:python3 git:git
	[[ ! $resume || ! $tree$image$initrd ]] ||
		die "--resume cannot go with --tree, --kernel or --initrd, which may have changed"
	for name; do
		dir=$(find_suite "$name")
		dirs+=("$dir")
	done
	(($#)) || mapfile -t dirs < <(all_suites)
	[[ $version == all ]] && version=${VERSIONS[*]}
	for version in ${version//,/ }; do
		require_version
		for dir in "${dirs[@]}"; do
			mapfile -t -O "${#runs[@]}" runs <<<"$(list_runs "$dir" "${1:-}")"
			[[ ${runs[-1]} ]] || unset 'runs[-1]'
		done
	done
	((${#runs[@]})) || die "no suite matches, and an empty run is not a pass"
	results=$(realpath -m -- "${out:-$TOP/build/results}")
	make_out_directory "$results"

	kunit=$(newest_tree)/tools/testing/kunit
	built=$(mktemp -d)
	identity=$(identify "${user_options[@]}" "$@")
	for run in "${runs[@]}"; do
		is_kept "$run" || build_for_suite "$run"
	done
	dirs=()
	for run in "${runs[@]}"; do
		dirs+=("$(results_of "$run")")
		is_kept "$run" && say "${dirs[-1]##*/} has ended already" && continue
		rm -rf "${dirs[-1]}"
		while (($(jobs -rp | wc -l) >= at_once)); do wait -n; done
		record_run "$run" &
	done
	wait
	rm -r "$built"
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$kunit \
		python3 "$TOP/scripts/lib/report.py" "$results" "${dirs[@]}" || exit
}
